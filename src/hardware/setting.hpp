#pragma once

#include <array>
#include <set>
#include <string_view>

namespace adit::hardware {

/// What can be changed on a card, and so may have to be undone.
enum class Setting { fans, power_limit, core_clock, memory_clock, core_offset, memory_offset };

using Settings = std::set<Setting>;

inline constexpr std::array all_settings{Setting::fans,         Setting::power_limit, Setting::core_clock,
                                         Setting::memory_clock, Setting::core_offset, Setting::memory_offset};

/// Its key in the config, which gives its unit too.
constexpr std::string_view key_of(Setting setting) {
    constexpr std::array keys{"fan_percent",      "power_limit_w",   "core_clock_mhz",
                              "memory_clock_mhz", "core_offset_mhz", "memory_offset_mhz"};
    return keys[static_cast<size_t>(setting)];
}

}  // namespace adit::hardware
