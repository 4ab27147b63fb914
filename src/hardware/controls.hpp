#pragma once

#include <optional>
#include <string>
#include <vector>

namespace adit::hardware {

/// What the config asks of one card. The members' names are its keys. What is absent is left to the driver.
struct Controls {
    std::optional<double> power_limit_w;
    std::optional<int> core_clock_mhz;
    std::optional<int> core_offset_mhz;
    std::optional<int> memory_offset_mhz;  ///< Of the transfer rate: twice the clock's.
    std::optional<int> fan_percent;
    std::optional<double> target_temp_c;  ///< The fans are steered to hold this. Never with `fan_percent`.
    std::optional<int> memory_clock_mhz;

    /// They bound a fixed speed, a steered one, or the driver's own.
    std::optional<int> fan_min_percent;
    std::optional<int> fan_max_percent;

    /// With any key for the fans, they go to full speed before these. The miner does the pausing.
    std::optional<double> stop_temp_c;
    std::optional<double> stop_memory_temp_c;

    /// The keys for the fans, and no other.
    Controls of_fans() const;
    bool sets_fans() const { return of_fans() != Controls{}; }

    bool operator==(const Controls&) const = default;
};

struct Range {
    double least = 0;
    double most = 0;
};

struct Refusal {
    std::string key;
    std::string problem;  ///< Such as "must be from 100 to 350 for this card".
};

/// What a card takes, where its driver reports it.
struct Ranges {
    std::optional<Range> power_limit_w;
    std::optional<Range> core_clock_mhz;
    std::optional<Range> core_offset_mhz;
    std::optional<Range> memory_offset_mhz;
    std::optional<Range> fan_percent;
    std::optional<double> default_power_limit_w;
    std::optional<Range> memory_clock_mhz;
    std::optional<double> slowdown_temp_c;  ///< At which the card throttles itself.
    std::optional<double> memory_slowdown_temp_c;

    /// The keys that are known to have no effect on it, and why. A stop temperature stands for its sensor.
    std::vector<Refusal> lacking;

    /// Null for a key that is not lacking.
    const std::string* why_lacking(std::string_view key) const;
};

std::vector<Refusal> out_of_range(const Controls& controls, const Ranges& ranges);

/// Those of the controls that the card does not have.
std::vector<Refusal> unsupported(const Controls& controls, const Ranges& ranges);

}  // namespace adit::hardware
