#pragma once

#include "rig/power/card_controls.hpp"
#include "rig/watchdog/recovery_policy.hpp"
#include "rig/workers/worker_process.hpp"

namespace adit::rig {

/// Handles one card's faults: it ends the worker, carries out the step that the recovery policy chooses, and
/// starts another.
class CardWatchdog {
public:
    /// Is given each fault first, and returns whether it came of a setting that the tuner was trying.
    using IsTrialFault = std::function<bool(const Fault&)>;

    /// `limits` may change while it lives.
    CardWatchdog(platform::Loop& loop, const config::Watchdog& limits, WorkerProcess& worker,
                 CardControls& hardware, Machine& machine, IncidentLog& incidents,
                 IsTrialFault is_trial_fault);

    /// Returns the recovery step, if it began one.
    std::optional<Recovery> handle_fault(const Fault& fault);

    /// For a fault that goes with work which the card has left. The recovery policy does not count it.
    void restart(const Fault& fault) { begin(Recovery::restart, fault); }

    /// Records it, and takes no step.
    void report(const Fault& fault, const std::string& consequence) {
        incidents_.report(problem(fault, consequence));
    }

    void give_up(const Fault& fault);
    void handle_event(const hardware::DriverEvent& event);
    void worker_ended();
    void mined_for(Duration time) { policy_.mined_for(time, limits_.calm); }

    /// Tries a disabled card again, without waiting for its time.
    void retry_now();

    /// The fault for which it is without a worker at present; null if it has one.
    const Fault* current_fault() const { return recovery_ ? &fault_ : nullptr; }

    /// Why the card is disabled; empty if it is not.
    const std::string& disabled_reason() const { return disabled_reason_; }

private:
    void begin(Recovery recovery, const Fault& fault);
    void reset_card();
    Problem problem(const Fault& fault, const std::string& consequence,
                    log::Level level = log::Level::warning) const;
    void start_worker();

    const config::Watchdog& limits_;
    WorkerProcess& worker_;
    CardControls& hardware_;
    Machine& machine_;
    IncidentLog& incidents_;
    IsTrialFault is_trial_fault_;
    RecoveryPolicy policy_;

    std::optional<Recovery> recovery_;  ///< Until the next worker starts.
    Fault fault_;                       ///< The last that led to a recovery step.
    Instant recovery_began_at_ = Instant::min();
    std::string disabled_reason_;
    Duration disabled_time_{};
    Condition disabled_;
    std::shared_ptr<CardWatchdog*> resetting_;  ///< The helper's answer may outlive this object.
    platform::Timer start_timer_;
};

}  // namespace adit::rig
