#include "rig/ladder.hpp"

namespace adit::rig {

Cure Ladder::climb(const Fault& fault, const Means& means) {
    const Cure cure = choose(fault, means);
    calm_for_ = {};
    if (cure == Cure::restart) ++restarts_;
    was_reset_ = was_reset_ || cure == Cure::reset;
    was_rebooted_ = was_rebooted_ || cure == Cure::reboot;
    return cure;
}

Cure Ladder::choose(const Fault& fault, const Means& means) const {
    const bool may_reset = means.reset && !was_reset_;
    const bool may_reboot = means.reboot && !was_rebooted_;
    // Where the cure that is called for is not allowed, a milder one costs less than giving up.
    const Cure least =
        fault.least_cure == Cure::reset && !may_reset && !may_reboot ? Cure::restart : fault.least_cure;
    if (least <= Cure::restart && restarts_ < means.restarts) return Cure::restart;
    if (least <= Cure::back_off && means.back_off) return Cure::back_off;
    if (least <= Cure::reset && may_reset) return Cure::reset;
    if (least <= Cure::reboot && may_reboot) return Cure::reboot;
    return fault.kind == Fault::Kind::slow ? Cure::tolerate : Cure::set_aside;
}

Duration Ladder::next_time_aside(Duration longest) {
    const Duration time = std::min(time_aside_, longest);
    time_aside_ = 3 * time;
    return time;
}

void Ladder::mined_for(Duration time, Duration calm) {
    calm_for_ += time;
    if (calm_for_ >= calm) *this = {};
}

}  // namespace adit::rig
