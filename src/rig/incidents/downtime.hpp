#pragma once

#include "rig/incidents/incident_log.hpp"

namespace adit::rig {

/// Records the times in which the miner did not run: from a stop, or from the last sign of life before a
/// crash, to the next start.
class Downtime {
public:
    /// `last_seen_alive` is another sign of life of the run before, if there is one.
    Downtime(const platform::StateFolder& state, IncidentLog& incidents,
             std::optional<int64_t> last_seen_alive);

    /// The run ends in good order. Blocks until that is on the disk, and for a moment to send the alerts that
    /// wait.
    void stop(const std::string& why);

private:
    void check();
    bool follow_the_clock();
    void note_alive(bool running);

    IncidentLog& incidents_;
    std::string boot_;
    Instant started_at_ = Clock::now();
    Instant noted_at_;
    platform::StateFile file_;
    platform::Timer timer_;

    /// Ended by this start, at a time that changes when the rig's clock is set after a boot.
    std::optional<IncidentLog::Id> outage_;
    int64_t start_time_ = 0;
    std::optional<int64_t> crash_time_;
};

/// For a miner that cannot go on, once all else has ended: records why, and waits a moment for the alerts.
void report_failure(const std::string& state_dir, const config::Config& config, const std::string& why);

}  // namespace adit::rig
