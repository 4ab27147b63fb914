#include "pool/job.hpp"

#include "pow/dag/input.hpp"
#include "pow/equihash/header.hpp"
#include "pow/header.hpp"
#include "pow/merkle.hpp"

namespace adit::pool {

pow::Bytes Job::coinbase(pow::ByteView extranonce2) const {
    pow::Bytes bytes = coinbase_start;
    pow::append(bytes, extranonce.prefix);
    pow::append(bytes, extranonce2);
    pow::append(bytes, coinbase_end);
    return bytes;
}

pow::Bytes Job::header(pow::ByteView extranonce2) const {
    if (algorithm->dag != nullptr) {
        pow::Bytes nonce = extranonce.prefix;
        pow::append(nonce, extranonce2);
        nonce.resize(sizeof(uint64_t));
        return pow::dag::Input{header_hash, pow::load_be<uint64_t>(nonce.data()), height}.packed();
    }
    const pow::Conventions& conventions = algorithm->conventions;
    const pow::Hash256 root =
        given_root ? *given_root : pow::merkle_root(conventions, coinbase(extranonce2), merkle_branch);

    pow::Bytes header(algorithm->header_size());
    pow::store_le(header.data(), version);
    std::ranges::copy(previous_block, &header[pow::previous_block_offset]);
    std::ranges::copy(root, &header[pow::root_offset]);
    if (algorithm->is_equihash()) {
        auto* rest = std::ranges::copy(reserved, &header[pow::root_offset + root.size()]).out;
        pow::store_le(rest, time);
        pow::store_le(rest + sizeof time, bits);
        std::ranges::copy(extranonce2,
                          std::ranges::copy(extranonce.prefix, rest + sizeof time + sizeof bits).out);
        return header;
    }
    pow::store_le(&header[pow::time_offset], time);
    pow::store_le(&header[pow::bits_offset], bits);
    if (conventions.has_vote) {
        pow::store_le(&header[pow::vote_offset], vote);
        pow::store_le(&header[pow::reward_offset], reward);
    }
    return header;
}

uint64_t Job::nonces_in_header() const {
    if (!algorithm->is_equihash()) return pow::nonces_in_header;
    return uint64_t{1} << 8 * (pow::equihash::nonce_size - extranonce.prefix.size() - extranonce.free_bytes);
}

pow::Bytes Job::first_header() const {
    return header(pow::Bytes(extranonce.free_bytes));
}

void Job::cast_vote(std::optional<uint16_t> wish, std::optional<uint16_t> limit) {
    vote = std::min(wish.value_or(reward), limit.value_or(pow::max_vote));
}

}  // namespace adit::pool
