#include "rig/watchdog/recovery_policy.hpp"

namespace adit::rig {

Recovery RecoveryPolicy::next_step(const Fault& fault, const Allowed& allowed) {
    const Recovery recovery = choose(fault, allowed);
    calm_for_ = {};
    if (recovery == Recovery::restart) ++restarts_;
    was_reset_ = was_reset_ || recovery == Recovery::reset;
    was_rebooted_ = was_rebooted_ || recovery == Recovery::reboot;
    return recovery;
}

Recovery RecoveryPolicy::choose(const Fault& fault, const Allowed& allowed) const {
    const bool may_reset = allowed.reset && !was_reset_;
    const bool may_reboot = allowed.reboot && !was_rebooted_;
    // Where the step that is called for is not allowed, a milder one costs less than giving up.
    const Recovery least = fault.least_recovery == Recovery::reset && !may_reset && !may_reboot
                               ? Recovery::restart
                               : fault.least_recovery;
    if (least <= Recovery::restart && restarts_ < allowed.restarts) return Recovery::restart;
    if (least <= Recovery::back_off && allowed.back_off) return Recovery::back_off;
    if (least <= Recovery::reset && may_reset) return Recovery::reset;
    if (least <= Recovery::reboot && may_reboot) return Recovery::reboot;
    return fault.kind == Fault::Kind::slow ? Recovery::tolerate : Recovery::disable;
}

Duration RecoveryPolicy::next_disabled_time(Duration longest) {
    const Duration time = std::min(disabled_time_, longest);
    disabled_time_ = 3 * time;
    return time;
}

void RecoveryPolicy::mined_for(Duration time, Duration calm) {
    calm_for_ += time;
    if (calm_for_ >= calm) *this = {};
}

}  // namespace adit::rig
