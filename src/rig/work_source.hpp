#pragma once

#include <map>
#include <optional>

#include "pool/job.hpp"
#include "worker/messages.hpp"

namespace adit::rig {

struct Supply;

/// Work for a card, with what it takes to turn a nonce of it into a share.
struct Task {
    worker::Work work;
    pool::JobPointer job;
    pow::Bytes extranonce2;
    std::vector<std::shared_ptr<Supply>> supplies;  ///< That the work names.
};

/// Cuts jobs into tasks so that no header is searched twice, whatever the pool sends again and whichever
/// worker dies. What a task leaves unsearched is given up.
class WorkSource {
public:
    /// A counter that starts at the time in milliseconds is ahead of any that an earlier run used.
    explicit WorkSource(uint64_t counter_start) : counter_(counter_start) {}

    /// Nothing when the job has no headers left. Where they are scarce, a task has about `nonces_wanted`.
    std::optional<Task> next(const pool::JobPointer& job, uint64_t nonces_wanted);

private:
    /// How much of one piece of work has been handed out, counted in nonces from its first extranonce2.
    struct Ledger {
        uint64_t first_extranonce2 = 0;
        uint64_t used = 0;
    };

    Ledger& ledger_for(const pool::Job& job);

    uint64_t counter_;
    std::map<pow::Bytes, Ledger> ledgers_;  ///< By the header with an extranonce2 of zeros.
};

}  // namespace adit::rig
