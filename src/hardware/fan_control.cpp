#include "hardware/fan_control.hpp"

#include "hardware/heat.hpp"

namespace adit::hardware {
namespace {

/// Fans that drop back in one step wait for this much cooling. Steered ones with no most slow down by
/// degrees.
constexpr double fixed_fan_cooling_c = 10;

/// Two entries of the config can put the least above the most, and then the cooler of the two holds.
Range fan_bounds(const Controls& controls) {
    const double least = controls.fan_min_percent.value_or(0);
    return {least, std::max<double>(least, controls.fan_max_percent.value_or(100))};
}

double kept_within(Range range, double percent) {
    return std::min(std::max(percent, range.least), range.most);
}

}  // namespace

std::optional<int> FanControl::next(const Controls& controls, const Reading& reading) {
    has_memory_sensor_ = has_memory_sensor_ || reading.memory_temp_c;
    const bool lacks_temperature = !reading.temp_c || (has_memory_sensor_ && !reading.memory_temp_c);
    if (lacks_temperature || !controls.target_temp_c) regulator_.reset();
    if (lacks_temperature || !controls.sets_fans()) {
        if (limiter_.is_holding()) limiter_.release();
        return std::nullopt;
    }

    const Range range = reading.ranges.fan_percent.value_or(Range{0, 100});
    const Range bounds = fan_bounds(controls);
    override_readings_left_ =
        reading.slowed ? readings_after_throttling : std::max(0, override_readings_left_ - 1);
    if (bounds.most >= range.most) override_readings_left_ = 0;
    is_overridden_ = override_readings_left_ > 0 || is_too_hot(controls, reading);
    if (is_overridden_ || controls.fan_percent || controls.target_temp_c) limiter_.release();
    if (is_overridden_) {
        if (controls.target_temp_c) regulator_.emplace(range, range.most);
        return static_cast<int>(range.most);
    }
    if (controls.target_temp_c) {
        if (!regulator_) regulator_.emplace(range, reading.fan_percent.value_or(100));
        regulator_->set_range({kept_within(range, bounds.least), kept_within(range, bounds.most)});
        return regulator_->next(*reading.temp_c, *controls.target_temp_c);
    }
    const std::optional<int> percent =
        controls.fan_percent ? controls.fan_percent : limiter_.next(bounds, reading);
    if (!percent) return std::nullopt;
    return static_cast<int>(kept_within(range, kept_within(bounds, *percent)));
}

bool FanControl::is_too_hot(const Controls& controls, const Reading& reading) const {
    const double stop_c = std::min(controls.stop_temp_c.value_or(default_stop_temp_c(reading.ranges)),
                                   reading.ranges.slowdown_temp_c.value_or(1000));
    // A target just under the stop temperature can still be held.
    const double core_c =
        std::clamp(controls.target_temp_c.value_or(0) + 2, stop_c - override_margin_c, stop_c - 1);
    const double memory_c =
        std::min(controls.stop_memory_temp_c.value_or(default_stop_memory_temp_c(reading.ranges)),
                 reading.ranges.memory_slowdown_temp_c.value_or(1000)) -
        override_margin_c;
    const double hotspot_margin_c = reading.hotspot_margin_c.value_or(1000);

    if (is_overridden_ && (!controls.target_temp_c || fan_bounds(controls).most < 100))
        return reading.temp_c > core_c - fixed_fan_cooling_c ||
               reading.memory_temp_c > memory_c - fixed_fan_cooling_c ||
               hotspot_margin_c < override_margin_c + fixed_fan_cooling_c;
    return reading.temp_c >= core_c || reading.memory_temp_c >= memory_c ||
           hotspot_margin_c <= override_margin_c;
}

}  // namespace adit::hardware
