// What the supervisor and a worker say to each other: one JSON line for each message. Both ends are the
// same binary, so this is no public format.
#pragma once

#include <variant>

#include "backend/backend.hpp"
#include "platform/time.hpp"
#include "pow/target.hpp"

namespace adit::worker {

/// A sealed file, which may still be in the making.
struct ResourceFile {
    std::string id;  ///< These two are those of its `algo::ResourceKey`.
    std::string label;
    std::string path;
};

/// A range of one input's nonces. It waits behind the work that the worker already has.
struct Work {
    uint64_t id = 0;
    std::string algorithm;
    pow::Bytes input;
    pow::Target target;
    uint32_t first_nonce = 0;
    uint64_t count = 0;
    /// Every passing nonce must be reported, however many, and none may be skipped for speed.
    bool exhaustive = false;
    /// Results to look for besides the target's. They prove that the card computes correctly.
    double proofs_per_second = 1;
    std::vector<ResourceFile> resources;
    bool may_build = true;  ///< If not, it waits for `BuildDataset` before it builds one.
    std::string variant;    ///< Of the engine. Without one that it has, it times them.
    /// Variants that an earlier worker died or hung on. They are tried last.
    std::vector<std::string> suspects;
};

/// Forgets all work that has not been launched yet, and cancels the batches in flight.
struct DropWork {
    bool spares_oldest_batch = false;  ///< The pool still takes its shares.
};

/// The card's memory is at a clock at which this work's dataset can be built.
struct BuildDataset {
    uint64_t work_id = 0;
};

using Command = std::variant<Work, DropWork, BuildDataset>;

/// The device is open.
struct Ready {};

/// The reference has confirmed that this nonce meets the work's target.
struct Found {
    uint64_t work_id = 0;
    uint32_t nonce = 0;
    pow::Hash256 hash{};
    pow::Bytes data;  ///< Of its `algo::Proof`.
};

/// What has been done since the last such report, up to the end of a batch at `at`.
struct Progress {
    Instant at;
    uint64_t hashes = 0;    ///< Or solutions.
    uint64_t verified = 0;  ///< Candidates that the reference confirmed.
    uint64_t wrong = 0;     ///< Candidates that it refuted.
    uint32_t batch = 0;     ///< The nonces in a full batch at present.
    uint64_t nonces = 0;
    uint64_t dropped = 0;    ///< What the solver had no room for.
    uint64_t unchecked = 0;  ///< Solutions that are no share, and that the reference had no time for.
    double expected = 0;     ///< The mean number of candidates that so many nonces give.
};

/// It has work, and is busy with what must come first. This comes several times a second.
struct Preparing {
    std::string activity;
    uint32_t percent = 0;
    uint64_t asks_to_build = 0;  ///< The id of the work, while it waits for `BuildDataset`.
    std::string variant;         ///< The one that it is building, testing or timing.
    bool is_routine = false;     ///< It comes with every block, and is part of mining.

    bool operator==(const Preparing&) const = default;

    std::string text() const {
        return percent > 0 ? activity + ": " + std::to_string(percent) + "%" : activity;
    }
};

/// It has timed the variants of an engine.
struct Chosen {
    std::string kernel;
    std::string variant;
    std::string figures;  ///< The rate of each, for the log.
};

/// A variant cannot be built, or is wrong.
struct Unfit {
    std::string kernel;
    std::string variant;
    std::string reason;
};

/// Nothing more will be said about this work, whether it was finished or dropped.
struct Done {
    uint64_t work_id = 0;
};

/// A fatal error, sent before it exits.
struct Failure {
    std::string reason;
    bool permanent = false;
};

/// The only report of a worker that was started to list the cards.
struct Cards {
    std::vector<backend::DeviceInfo> cards;
};

using Report = std::variant<Ready, Found, Progress, Done, Failure, Cards, Preparing, Chosen, Unfit>;

std::string encode(const Command& command);
std::string encode(const Report& report);

/// These throw std::invalid_argument.
Command decode_command(std::string_view line);
Report decode_report(std::string_view line);

}  // namespace adit::worker
