// `[power]` and the `[[schedule]]` entries, and what they come to at one time.
#pragma once

#include <bitset>
#include <ctime>
#include <optional>
#include <vector>

namespace adit::config {

inline constexpr int minutes_in_day = 24 * 60;

struct ScheduleEntry {
    std::bitset<7> days;  ///< On which it starts. Sunday is 0.
    int from_minute = 0;
    int to_minute = minutes_in_day;  ///< One before `from_minute` is on the next day.
    bool pauses = false;
    std::optional<double> cap_w;
    std::optional<double> price_per_kwh;

    bool holds_at(const std::tm& local) const;
    bool operator==(const ScheduleEntry&) const = default;
};

struct Allowance {
    enum class Schedule { none, cap, pause };

    Schedule schedule = Schedule::none;
    std::optional<double> cap_w;

    bool operator==(const Allowance&) const = default;
};

/// The strictest of the rig's own cap and the entries that hold. It goes by what a clock on the wall shows,
/// and remembers nothing, so neither daylight saving nor a jump of the clock can leave it in the wrong state.
Allowance allowance_at(std::time_t now, std::optional<double> cap_w,
                       const std::vector<ScheduleEntry>& schedule);

/// That of the last entry that holds and has one, or else the rig's own.
std::optional<double> price_at(std::time_t now, std::optional<double> price_per_kwh,
                               const std::vector<ScheduleEntry>& schedule);

}  // namespace adit::config
