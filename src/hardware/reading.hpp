#pragma once

#include "hardware/controls.hpp"

namespace adit::hardware {

/// One card at one moment. What the driver does not tell is absent.
struct Reading {
    enum class Health { sound, needs_reset, lost };

    std::string pci;  ///< In lower case, such as "0000:0a:00.0".
    std::string uuid;
    std::string name;
    Health health = Health::sound;
    /// From driver 570 on, one card's fatal error makes all cards say this, also those that go on working.
    bool reboot_advised = false;
    std::optional<double> temp_c;
    std::optional<double> memory_temp_c;
    std::optional<double> watts;
    std::optional<int> core_clock_mhz;
    std::optional<int> memory_clock_mhz;
    std::optional<int> fan_percent;
    std::optional<double> power_limit_w;
    bool slowed = false;  ///< By its heat or its power supply; not by its power limit.
    Ranges ranges;
    std::optional<Controls> in_force;  ///< The limit and clocks that the helper has set, if any.
};

}  // namespace adit::hardware
