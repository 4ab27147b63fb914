#include "hardware/fan_limiter.hpp"

namespace adit::hardware {

bool FanLimiter::Hold::lasts(Range bounds, const Reading& reading) const {
    const double rise_c = *reading.temp_c - temp_c;
    if (!is_least) return percent == bounds.most && rise_c > -temperature_step_c;
    if (readings >= most_readings_at_least || (reading.slowed && !was_slowed)) return false;
    const double memory_rise_c =
        memory_temp_c && reading.memory_temp_c ? *reading.memory_temp_c - *memory_temp_c : 0;
    return percent == bounds.least && std::max(rise_c, memory_rise_c) < temperature_step_c;
}

std::optional<int> FanLimiter::next(Range bounds, const Reading& reading) {
    if (hold_) ++hold_->readings;
    if (hold_ && !hold_->lasts(bounds, reading)) release();
    if (unsettled_readings_ > 0) {
        --unsettled_readings_;
    } else if (!hold_ && reading.fan_percent) {
        const double own = *reading.fan_percent;
        const double bounded = std::clamp(own, bounds.least, bounds.most);
        if (bounded != own)
            hold_ = {bounded, bounded > own, *reading.temp_c, reading.memory_temp_c, reading.slowed};
    }
    return hold_ ? std::optional(static_cast<int>(hold_->percent)) : std::nullopt;
}

void FanLimiter::release() {
    hold_.reset();
    unsettled_readings_ = readings_to_settle;
}

}  // namespace adit::hardware
