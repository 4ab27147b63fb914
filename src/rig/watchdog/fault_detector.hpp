#pragma once

#include <deque>
#include <map>

#include "config/config.hpp"
#include "rig/watchdog/fault.hpp"
#include "rig/workers/rate_meter.hpp"

namespace adit::rig {

/// Finds, in one card's counters, the faults that end no worker: a low rate, wrong results, or none at all.
class FaultDetector {
public:
    struct Sample {
        /// Changes whenever the card has been without work or a worker, so that no such time is judged.
        uint64_t run_id = 0;
        const algo::Algorithm* algorithm = nullptr;
        WorkCount reading;
        uint64_t verified = 0;
        uint64_t wrong = 0;
    };

    /// For each report of progress.
    std::optional<Fault> judge(const Sample& sample, const config::Watchdog& limits);

    /// The card is meant to run at another pace from now on.
    void forget_usual_rates();

private:
    std::optional<Fault> judge_results(const Sample& sample, const config::Watchdog& limits);
    std::optional<Fault> judge_rate(const Sample& sample, const config::Watchdog& limits);

    Sample last_;
    std::deque<Instant> wrong_at_;
    WorkCount last_verified_;
    std::optional<WorkCount> window_start_;
    int slow_windows_ = 0;
    std::map<const algo::Algorithm*, double> usual_rates_;
};

}  // namespace adit::rig
