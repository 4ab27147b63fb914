// What the owner asks of the tuner, and what that comes to for one card.
#pragma once

#include <array>
#include <cstdint>

#include "hardware/controls.hpp"

namespace adit::tune {

enum Knob : uint8_t { power_limit, core_clock, core_offset, memory_offset };

inline constexpr std::array knobs{power_limit, core_clock, core_offset, memory_offset};
inline constexpr std::array offsets{core_offset, memory_offset};

template <class Value>
using PerKnob = std::array<Value, knobs.size()>;

inline constexpr PerKnob<const char*> knob_flags{"--power-limit", "--core-clock", "--core-offset",
                                                 "--memory-offset"};
inline constexpr PerKnob<const char*> knob_keys{"power_limit_w", "core_clock_mhz", "core_offset_mhz",
                                                "memory_offset_mhz"};

/// In the units of the config's keys. What is absent is left to the driver.
using Setting = PerKnob<std::optional<int>>;

Setting setting_of(const hardware::Controls& controls);
hardware::Controls with_setting(hardware::Controls controls, const Setting& setting);

/// Such as "180 W, core offset +120".
std::string setting_text(const Setting& setting);

struct Bounds {
    int least = 0;
    int most = 0;

    bool operator==(const Bounds&) const = default;
};

/// "LOW:HIGH", or one value. Throws std::invalid_argument.
Bounds parse_bounds(Knob knob, const std::string& text);

/// Throws std::invalid_argument for bounds that no card could take.
void check_bounds(Knob knob, Bounds bounds);

inline constexpr double shortest_step_s = 1;
inline constexpr double longest_step_s = 3600;

struct Plan {
    std::vector<std::string> devices;     ///< Empty for all in use.
    std::vector<std::string> algorithms;  ///< Empty for those of each card's pools.
    PerKnob<std::optional<Bounds>> bounds;
    std::optional<int> cap_w;  ///< With one, the goal is the rate, and else the work per joule.
    double step_s = 30;

    bool operator==(const Plan&) const = default;
};

/// Where one search may go.
struct Space {
    PerKnob<std::optional<Bounds>> bounds;  ///< Of one value, for what the config sets and the search keeps.
    int first_power_w = 0;
    bool wants_rate = false;
};

/// `configured` is what the card mines with now. Throws std::invalid_argument, which names the flag, for what
/// the card or the rig's cap would not allow.
Space space_for(const Plan& plan, const hardware::Controls& configured, const hardware::Ranges& ranges,
                std::optional<double> rig_cap_w);

}  // namespace adit::tune
