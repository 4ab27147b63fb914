#pragma once

#include "hardware/controls.hpp"

namespace adit::hardware {

/// Steers fans so as to hold a temperature. It is a PI controller that works in changes of speed, so it
/// cannot wind up while the fans are at an end of their range.
class FanRegulator {
public:
    /// The core's temperature says little of the memory's, which needs air even while the core is cool.
    static constexpr double slowest_percent = 30;
    static constexpr double fastest_fall_percent = 2;
    /// This far above the target, the fans go to the top of their range at once.
    static constexpr double alarm_margin_c = 10;

    /// `percent` is the speed at which it takes over.
    FanRegulator(Range range, double percent);

    void set_range(Range range);

    /// Once a second. Returns the speed in percent.
    int next(double temp_c, double target_c);

private:
    Range range_;
    double percent_;
    std::optional<double> last_temp_c_;
};

}  // namespace adit::hardware
