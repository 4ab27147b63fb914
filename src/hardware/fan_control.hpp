#pragma once

#include "hardware/fan_limiter.hpp"
#include "hardware/fan_regulator.hpp"

namespace adit::hardware {

/// Chooses the speed of one card's fans: the config's while that is safe, full speed when the card nears its
/// stop temperature, and the driver's own while a temperature is unknown.
class FanControl {
public:
    static constexpr double override_margin_c = 5;
    /// A card may throttle for a part whose temperature it does not report, and then a most gives way too.
    static constexpr int readings_after_throttling = 300;

    /// For each reading, about once a second. Nothing leaves the fans to the driver.
    std::optional<int> next(const Controls& controls, const Reading& reading);

    bool is_steering() const { return regulator_.has_value(); }

private:
    bool is_too_hot(const Controls& controls, const Reading& reading) const;

    std::optional<FanRegulator> regulator_;
    FanLimiter limiter_;
    bool is_overridden_ = false;
    int override_readings_left_ = 0;
    bool has_memory_sensor_ = false;
};

}  // namespace adit::hardware
