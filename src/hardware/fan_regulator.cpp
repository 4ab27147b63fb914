#include "hardware/fan_regulator.hpp"

#include <algorithm>
#include <cmath>

namespace adit::hardware {
namespace {

// For a cooler that settles in about half a minute, and gains about half a degree for each percent.
constexpr double percent_per_degree = 2;
constexpr double percent_per_degree_second = 0.1;

}  // namespace

FanRegulator::FanRegulator(Range range, double percent) : percent_(percent) {
    set_range(range);
}

void FanRegulator::set_range(Range range) {
    range_ = {std::min(std::max(range.least, slowest_percent), range.most), range.most};
    percent_ = std::clamp(percent_, range_.least, range_.most);
}

int FanRegulator::next(double temp_c, double target_c) {
    const double excess = temp_c - target_c;
    const double rise = temp_c - last_temp_c_.value_or(temp_c);
    last_temp_c_ = temp_c;

    const double change = percent_per_degree * rise + percent_per_degree_second * excess;
    percent_ += std::max(change, excess > 0 ? 0 : -fastest_fall_percent);
    percent_ = excess >= alarm_margin_c ? range_.most : std::clamp(percent_, range_.least, range_.most);
    return static_cast<int>(std::lround(percent_));
}

}  // namespace adit::hardware
