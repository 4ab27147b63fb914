// A block as a node takes it.
#pragma once

#include "algo/bitcoin/solo/names.hpp"

namespace adit::algo::bitcoin::solo {

/// What a job from a node needs besides its header and coinbase to become a block.
struct BlockBody {
    std::optional<uint32_t> height;  ///< getwork does not tell it.
    pow::Bytes coinbase_witness;     ///< The one item of it, or empty for none.
    size_t other_transactions = 0;
    std::string rest_hex;  ///< Those transactions and any MWEB. For getwork, what follows the header.
    std::string work_id;
};

/// In Bitcoin's compact form.
void append_size(pow::Bytes& bytes, uint64_t size);

template <class Word>
void append_le(pow::Bytes& bytes, Word word) {
    bytes.resize(bytes.size() + sizeof word);
    pow::store_le(&bytes[bytes.size() - sizeof word], word);
}

/// The whole block, or for getwork its `data`.
std::string block_hex(const Share& share);

}  // namespace adit::algo::bitcoin::solo
