#include "algo/dag/stratum.hpp"

#include "platform/format.hpp"
#include "pool/quirks.hpp"

namespace adit::algo::dag {
namespace {

/// A worker counts in the other four.
constexpr size_t upper_nonce_bytes = 4;

}  // namespace

Bytes Job::input(ByteView extranonce2) const {
    return Input{header_hash, extranonce.first_nonce(extranonce2), height}.packed();
}

std::optional<pool::Extranonce> read_extranonce(const pool::Json& prefix) {
    const auto bytes = pool::quirks::bytes(prefix);
    if (!bytes || bytes->size() > upper_nonce_bytes) return std::nullopt;
    return pool::Extranonce{*bytes, upper_nonce_bytes - bytes->size()};
}

pool::Extranonce random_extranonce() {
    pool::Extranonce extranonce{Bytes(2), upper_nonce_bytes - 2};
    std::random_device random;
    fill_randomly(extranonce.prefix, random);
    return extranonce;
}

Hash256 read_hash(const pool::Json& value) {
    return pool::or_ignore(
        pool::quirks::hash(value),
        "a job whose header hash or seed is not 32 bytes of hex; check the pool's algorithm");
}

Target read_target(const pool::Json& value) {
    return pool::or_ignore(pool::quirks::target(value),
                           "a job whose target is zero, or not hex of up to 32 bytes");
}

uint32_t height_of_seed(const pool::Session& session, const Hash256& seed) {
    const auto& algorithm = DagAlgorithm::of(*session.settings().algorithm);
    if (const std::optional<uint32_t> height = algorithm.rule.height_of_seed(seed)) return *height;
    throw pool::PoolFailure{formatted("its job has the seed {}, which is unknown to {}; check algo",
                                      to_hex(seed), algorithm.name)};
}

std::string nonce_digits(const pool::Share& share) {
    return formatted(
        "{:016x}", Input::unpacked(share.job->input(share.extranonce2)).with_lower_nonce(share.nonce).nonce);
}

std::vector<std::string> full_proof(const pool::Share& share) {
    return {"0x" + nonce_digits(share), "0x" + to_hex(Job::of(*share.job).header_hash),
            "0x" + to_hex(share.data)};
}

}  // namespace adit::algo::dag
