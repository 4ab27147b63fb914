#pragma once

#include "hardware/controls.hpp"

namespace adit::rig {

/// Each step halves or removes what can make a card compute wrongly: its offsets above zero.
inline constexpr int back_off_steps = 2;

inline bool is_overclocked(const hardware::Controls& controls) {
    return controls.core_offset_mhz > 0 || controls.memory_offset_mhz > 0;
}

inline hardware::Controls backed_off(hardware::Controls controls, int steps) {
    for (std::optional<int>* offset : {&controls.core_offset_mhz, &controls.memory_offset_mhz}) {
        if (*offset > 0) **offset = **offset * (back_off_steps - steps) / back_off_steps;
    }
    return controls;
}

}  // namespace adit::rig
