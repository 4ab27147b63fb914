// The parts that the dialects with a DAG share. A job is a header's hash, and all numbers are big-endian.
#pragma once

#include "algo/dag/algorithm.hpp"
#include "pool/dialect.hpp"

namespace adit::algo::dag {

/// The extranonce is the upper half of the nonce. Where the pool names no height, that is the epoch's first.
struct Job final : pool::Job {
    /// For one that these families have made.
    static const Job& of(const pool::Job& job) { return dynamic_cast<const Job&>(job); }

    Bytes input(ByteView extranonce2) const override;

    Hash256 header_hash{};
    /// Whether its shares have only the part of the nonce that follows the pool's extranonce.
    bool submits_short_nonce = false;
    bool submits_mix = true;
};

std::optional<pool::Extranonce> read_extranonce(const pool::Json& prefix);

/// For a pool that gives none. Its miners all get the same job, so chance has to keep them apart.
pool::Extranonce random_extranonce();

// These two throw a BadMessage.
Hash256 read_hash(const pool::Json& value);
Target read_target(const pool::Json& value);

/// The first height of the seed's epoch, for a `DagAlgorithm`. Throws a PoolFailure if it has no such epoch.
uint32_t height_of_seed(const pool::Session& session, const Hash256& seed);

/// 16 digits.
std::string nonce_digits(const pool::Share& share);

/// The nonce, the header's hash and the mix, each with 0x.
std::vector<std::string> full_proof(const pool::Share& share);

}  // namespace adit::algo::dag
