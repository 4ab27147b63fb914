#pragma once

#include "platform/time.hpp"
#include "rig/watchdog/fault.hpp"

namespace adit::rig {

/// Chooses the cure for each fault of one card: a harsher one each time, until the card has mined calmly.
class RecoveryPolicy {
public:
    /// What can be done at this moment.
    struct Means {
        size_t restarts = 3;
        bool back_off = false;  ///< Whether there is an overclock left.
        bool reset = false;
        bool reboot = false;
    };

    Recovery climb(const Fault& fault, const Means& means);
    void mined_for(Duration time, Duration calm);

    /// How many restarts it has chosen since the card was last calm.
    size_t restarts() const { return restarts_; }

    /// How long to set the card aside: seconds at first, and three times as long each time until it is calm.
    Duration next_time_aside(Duration longest);

private:
    Recovery choose(const Fault& fault, const Means& means) const;

    size_t restarts_ = 0;
    bool was_reset_ = false;
    bool was_rebooted_ = false;
    Duration calm_for_{};
    Duration time_aside_ = std::chrono::seconds(5);
};

}  // namespace adit::rig
