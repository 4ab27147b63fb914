#pragma once

#include <memory>
#include <optional>
#include <string>

#include "algo/algorithm.hpp"
#include "platform/time.hpp"

namespace adit::pool {

/// The pool's part of the extranonce, and how many bytes it leaves to the miner. Where there is no coinbase,
/// both are parts of the nonce, and what remains after them is the worker's.
struct Extranonce {
    pow::Bytes prefix;
    size_t free_bytes = 0;

    /// Where it is the top of a big-endian nonce of 64 bits: the first with these free bytes.
    uint64_t first_nonce(pow::ByteView extranonce2) const {
        pow::Bytes nonce = prefix;
        pow::append(nonce, extranonce2);
        nonce.resize(sizeof(uint64_t));
        return pow::load_be<uint64_t>(nonce.data());
    }

    bool operator==(const Extranonce&) const = default;
};

struct NonceRange {
    uint32_t first = 0;
    uint64_t count = algo::nonces_in_input;
};

struct Settings;

/// A dialect derives its own, with the fields of its header, and gets only those back in shares.
class Job {
public:
    Job() = default;
    Job(const Job&) = default;
    Job(Job&&) = default;
    Job& operator=(const Job&) = default;
    Job& operator=(Job&&) = default;
    virtual ~Job() = default;

    /// `extranonce2` has the free bytes of the extranonce.
    virtual pow::Bytes input(pow::ByteView extranonce2) const = 0;

    /// Those of each input that the pool leaves to a worker.
    virtual NonceRange nonces() const { return {}; }

    /// With an extranonce2 of zeros. Jobs that agree in it are the same work.
    pow::Bytes first_input() const { return input(pow::Bytes(extranonce.free_bytes)); }

    std::string id;
    const algo::Algorithm* algorithm = nullptr;
    Extranonce extranonce;
    bool clean = false;      ///< Whether it voids the jobs before it.
    bool is_refill = false;  ///< It only brings more nonces, so the cards finish what they have first.
    double difficulty = 1;
    pow::Target target;
    uint32_t height = 0;             ///< Only where the search depends on it.
    const Settings* node = nullptr;  ///< Null from a pool.
};

using JobPointer = std::shared_ptr<const Job>;

/// What is remembered of a share until its verdict.
struct Receipt {
    size_t finder = 0;
    double hashes = 0;  ///< The work that it stands for, in the unit of the algorithm's rate.
    Instant sent_at;
};

struct Share {
    JobPointer job;
    pow::Bytes extranonce2;
    uint32_t nonce = 0;
    pow::Hash256 hash{};
    size_t finder = 0;
    pow::Bytes data;  ///< Of its `algo::Proof`.

    Receipt receipt(Instant now) const { return {finder, job->algorithm->work_for(job->target), now}; }
};

struct Verdict {
    Receipt receipt;
    bool accepted = false;
    std::string reason;  ///< For a rejection, in the pool's words.
};

}  // namespace adit::pool
