// How hot a card may get where the config does not say.
#pragma once

#include <algorithm>

#include "hardware/controls.hpp"

namespace adit::hardware {

inline constexpr double default_stop_memory_temp_c = 105;

/// Drivers aim their fans at about 83 C, so that is normal. A card that throttles itself is already too hot.
inline double default_stop_temp_c(const Ranges& ranges) {
    constexpr double usual_c = 90;
    constexpr double below_slowdown_c = 2;
    return ranges.slowdown_temp_c ? std::min(usual_c, *ranges.slowdown_temp_c - below_slowdown_c) : usual_c;
}

}  // namespace adit::hardware
