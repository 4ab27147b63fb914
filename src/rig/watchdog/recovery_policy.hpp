#pragma once

#include "platform/time.hpp"
#include "rig/watchdog/fault.hpp"

namespace adit::rig {

/// Chooses the recovery step for each fault of one card: a more drastic one each time, until the card has
/// mined for `calm_s` without a fault.
class RecoveryPolicy {
public:
    /// What can be done at this moment.
    struct Allowed {
        size_t restarts = 3;
        bool back_off = false;  ///< Whether there is an overclock left.
        bool reset = false;
        bool reboot = false;
    };

    Recovery next_step(const Fault& fault, const Allowed& allowed);
    void mined_for(Duration time, Duration calm);

    /// How many restarts it has chosen since the card was last calm.
    size_t restarts() const { return restarts_; }

    /// How long to disable the card: seconds at first, and three times as long each time until it is calm.
    Duration next_disabled_time(Duration longest);

private:
    Recovery choose(const Fault& fault, const Allowed& allowed) const;

    size_t restarts_ = 0;
    bool was_reset_ = false;
    bool was_rebooted_ = false;
    Duration calm_for_{};
    Duration disabled_time_ = std::chrono::seconds(5);
};

}  // namespace adit::rig
