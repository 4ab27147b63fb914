#pragma once

#include "algo/bitcoin/reference/conventions.hpp"

namespace adit::algo::bitcoin {

/// The siblings on the way from the coinbase to the root. `ids` are those of the block's other transactions.
std::vector<Hash256> coinbase_branch(const Conventions& conventions, std::vector<Hash256> ids);

Hash256 merkle_root(const Conventions& conventions, ByteView coinbase, std::span<const Hash256> branch);

}  // namespace adit::algo::bitcoin
