// A solution as it stands in a block.
#pragma once

#include "algo/equihash/reference/parameters.hpp"
#include "algo/primitives.hpp"

namespace adit::algo::equihash {

using Indices = std::vector<uint32_t>;

/// The minimal encoding: each index in `index_bits()` bits, top bit first.
Bytes pack(const Parameters& parameters, const Indices& indices);

/// As many whole indices as the bytes hold.
Indices unpack(const Parameters& parameters, ByteView solution);

/// With its length in front, as blocks and pools take it.
Bytes with_length_prefix(ByteView solution);

/// What has to meet the target, which is also the block's id. The solution comes without its prefix.
Hash256 block_hash(ByteView header, ByteView solution);

}  // namespace adit::algo::equihash
