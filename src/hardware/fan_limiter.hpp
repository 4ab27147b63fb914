#pragma once

#include "hardware/reading.hpp"

namespace adit::hardware {

/// Keeps the driver's own fan speed within bounds. No driver takes bounds, and none tells what it would
/// choose while the speed is fixed. So the fans are held at a bound once the driver passes it, and are given
/// back when the temperature has moved far enough for the driver to choose otherwise.
class FanLimiter {
public:
    static constexpr double temperature_step_c = 3;
    /// Until then, a reading may still show the speed that was held.
    static constexpr int readings_to_settle = 3;
    /// The driver may see heat that is not reported, as in the memory of a GeForce.
    static constexpr int most_readings_at_least = 600;

    /// For each reading that has a temperature. Nothing leaves the fans to the driver.
    std::optional<int> next(Range bounds, const Reading& reading);

    /// The speed is not the driver's own at present.
    void release();

    bool is_holding() const { return hold_.has_value(); }

private:
    struct Hold {
        double percent = 0;
        bool is_least = false;
        double temp_c = 0;  ///< When it began.
        std::optional<double> memory_temp_c;
        bool was_slowed = false;
        int readings = 0;

        bool lasts(Range bounds, const Reading& reading) const;
    };

    std::optional<Hold> hold_;
    int unsettled_readings_ = 0;
};

}  // namespace adit::hardware
