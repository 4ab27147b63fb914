#include "algo/bitcoin/job.hpp"

#include "algo/bitcoin/reference/header.hpp"
#include "algo/bitcoin/reference/merkle.hpp"
#include "pool/settings.hpp"

namespace adit::algo::bitcoin {

Bytes Job::coinbase(ByteView extranonce2) const {
    Bytes bytes = coinbase_start;
    append(bytes, extranonce.prefix);
    append(bytes, extranonce2);
    append(bytes, coinbase_end);
    return bytes;
}

Bytes Job::input(ByteView extranonce2) const {
    const Hash256 root =
        given_root ? *given_root : merkle_root(conventions(), coinbase(extranonce2), merkle_branch);
    Bytes header(HeaderAlgorithm::of(*algorithm).header_size());
    store_le(header.data(), version);
    std::ranges::copy(previous_block, &header[previous_block_offset]);
    std::ranges::copy(root, &header[root_offset]);
    store_le(&header[time_offset], time);
    store_le(&header[bits_offset], bits);
    if (conventions().has_vote) {
        store_le(&header[vote_offset], vote);
        store_le(&header[reward_offset], reward);
    }
    return header;
}

void Job::cast_vote(std::optional<uint16_t> wish, std::optional<uint16_t> limit) {
    vote = std::min(wish.value_or(reward), limit.value_or(pool::max_vote));
}

}  // namespace adit::algo::bitcoin
