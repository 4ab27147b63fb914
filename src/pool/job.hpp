#pragma once

#include <memory>
#include <optional>
#include <string>

#include "algo/algorithm.hpp"
#include "platform/time.hpp"

namespace adit::pool {

/// The pool's part of the extranonce, and how many bytes it leaves to the miner. For Equihash, KawPow and
/// Etchash both are parts of the nonce, and what remains after them is the worker's.
struct Extranonce {
    pow::Bytes prefix;
    size_t free_bytes = 0;

    bool operator==(const Extranonce&) const = default;
};

struct Settings;
namespace solo {
struct BlockBody;
}

/// All that a header is made from, but for the miner's extranonce and the nonce.
struct Job {
    std::string id;
    const algo::Algorithm* algorithm = nullptr;
    uint32_t version = 0;
    pow::Hash256 previous_block{};  ///< As it goes into the header.
    pow::Bytes coinbase_start;
    Extranonce extranonce;
    pow::Bytes coinbase_end;
    std::vector<pow::Hash256> merkle_branch;
    std::optional<pow::Hash256> given_root;  ///< From getwork or ZIP 301, which show no coinbase.
    uint32_t time = 0;
    uint32_t bits = 0;
    uint16_t vote = 0;
    uint16_t reward = 0;
    bool clean = false;      ///< Whether it voids the jobs before it.
    bool is_refill = false;  ///< It only brings more nonces, so the cards finish what they have first.
    double difficulty = 1;
    pow::Target target;

    // Only for Equihash:
    pow::Hash256 reserved{};
    std::string personalization;

    // Only for KawPow and Etchash:
    pow::Hash256 header_hash{};
    uint32_t height = 0;  ///< Where the pool names none, the first of the epoch.

    // Only from a node:
    const Settings* node = nullptr;
    std::shared_ptr<const solo::BlockBody> block_body;

    pow::Bytes coinbase(pow::ByteView extranonce2) const;

    /// With a nonce of 0.
    pow::Bytes header(pow::ByteView extranonce2) const;

    /// A worker counts through so many, from the one that the header has.
    uint64_t nonces_in_header() const;

    /// With an extranonce2 of zeros. Jobs that agree in it are the same work.
    pow::Bytes first_header() const;

    /// Without a wish, the vote is for the reward as it stands.
    void cast_vote(std::optional<uint16_t> wish, std::optional<uint16_t> limit);
};

using JobPointer = std::shared_ptr<const Job>;

/// What is remembered of a share until its verdict.
struct Receipt {
    size_t finder = 0;
    double hashes = 0;  ///< That it stands for.
    Instant sent_at;
};

struct Share {
    JobPointer job;
    pow::Bytes extranonce2;
    uint32_t nonce = 0;
    pow::Hash256 hash{};
    size_t finder = 0;
    pow::Bytes solution;  ///< For Equihash, without its length prefix. For KawPow and Etchash, the mix.

    Receipt receipt(Instant now) const { return {finder, job->target.expected_hashes(), now}; }
};

struct Verdict {
    Receipt receipt;
    bool accepted = false;
    std::string reason;  ///< For a rejection, in the pool's words.
};

}  // namespace adit::pool
