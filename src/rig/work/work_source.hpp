#pragma once

#include <map>
#include <optional>
#include <utility>

#include "pool/job.hpp"
#include "worker/messages.hpp"

namespace adit::rig {

struct Resource;

/// Work for a card, with what it takes to turn a nonce of it into a share.
struct Task {
    worker::Work work;
    pool::JobPointer job;
    pow::Bytes extranonce2;
    std::vector<std::shared_ptr<Resource>> resources;  ///< That the work names.
};

/// Cuts jobs into tasks so that no nonce is searched twice, whatever the pool sends again and whichever
/// worker dies. What a task leaves unsearched is given up.
class WorkSource {
public:
    /// What has been handed out of a job that has one input alone, for the next run to leave out.
    struct Claim {
        pow::Bytes header;  ///< The input, under the name that the state file has for it.
        uint64_t start = 0;
        uint64_t count = 0;
    };

    /// A counter that starts at the time in milliseconds is ahead of any that an earlier run used.
    explicit WorkSource(uint64_t counter_start) : counter_(counter_start) {}

    /// Nothing when the job has no nonces left. Where they are scarce, a task has about `nonces_wanted`, and
    /// the time in milliseconds decides where in the job its first task starts.
    std::optional<Task> next(const pool::JobPointer& job, uint64_t nonces_wanted, uint64_t now_ms = 0);

    /// Of the last few such jobs, oldest first. With `ahead` they reach past what has been handed out, and so
    /// stay true until `take_claims_changed` says otherwise.
    std::vector<Claim> claims(bool ahead) const;
    bool take_claims_changed() { return std::exchange(claims_changed_, false); }
    void respect(const std::vector<Claim>& claims);

private:
    /// How much of one piece of work has been handed out. Its nonces are numbered through all of its inputs,
    /// and after the last comes the first.
    struct Ledger {
        uint64_t age = 0;
        uint64_t start = 0;
        uint64_t used = 0;
        uint64_t claimed = 0;
    };

    Ledger& ledger_for(const pow::Bytes& first_input, uint64_t start);

    uint64_t counter_;
    std::map<pow::Bytes, Ledger> ledgers_;  ///< By the input with an extranonce2 of zeros.
    bool claims_changed_ = false;
};

}  // namespace adit::rig
