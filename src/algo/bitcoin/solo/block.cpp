#include "algo/bitcoin/solo/block.hpp"

#include "algo/bitcoin/reference/header.hpp"

namespace adit::algo::bitcoin::solo {
namespace {

/// A marker follows the version, and the witness comes before the lock time.
pow::Bytes with_witness(pow::ByteView transaction, pow::ByteView item) {
    pow::Bytes bytes;
    pow::append(bytes, transaction.first(4));
    append_le<uint16_t>(bytes, 0x0100);
    pow::append(bytes, transaction.subspan(4, transaction.size() - 8));
    append_size(bytes, 1);
    append_size(bytes, item.size());
    pow::append(bytes, item);
    pow::append(bytes, transaction.last(4));
    return bytes;
}

}  // namespace

void append_size(pow::Bytes& bytes, uint64_t size) {
    if (size < 0xfd) return bytes.push_back(static_cast<uint8_t>(size));
    bytes.push_back(size <= UINT16_MAX ? 0xfd : 0xfe);
    if (size <= UINT16_MAX) return append_le(bytes, static_cast<uint16_t>(size));
    append_le(bytes, static_cast<uint32_t>(size));
}

std::string block_hex(const Share& share) {
    const Job& job = Job::of(*share.job);
    const BlockBody& body = *job.block_body;
    pow::Bytes start = with_nonce(job.input(share.extranonce2), share.nonce);
    if (job.given_root) {
        if (!job.conventions().sends_header_bytes) start = pow::with_words_reversed(start);
    } else {
        const pow::Bytes coinbase = job.coinbase(share.extranonce2);
        append_size(start, 1 + body.other_transactions);
        pow::append(start,
                    body.coinbase_witness.empty() ? coinbase : with_witness(coinbase, body.coinbase_witness));
    }
    return pow::to_hex(start) + body.rest_hex;
}

}  // namespace adit::algo::bitcoin::solo
