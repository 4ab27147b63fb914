#include "config/power.hpp"

#include <algorithm>

namespace adit::config {

bool ScheduleEntry::holds_at(const std::tm& local) const {
    const int minute = 60 * local.tm_hour + local.tm_min;
    const bool started_today = days[local.tm_wday] && minute >= from_minute;
    if (from_minute < to_minute) return started_today && minute < to_minute;
    return started_today || (days[(local.tm_wday + 6) % 7] && minute < to_minute);
}

Allowance allowance_at(std::time_t now, std::optional<double> cap_w,
                       const std::vector<ScheduleEntry>& schedule) {
    using Schedule = Allowance::Schedule;
    std::tm local{};
    localtime_r(&now, &local);
    Allowance allowance{.cap_w = cap_w};
    for (const ScheduleEntry& entry : schedule) {
        const bool is_stricter = entry.pauses || (entry.cap_w && (!cap_w || *entry.cap_w < *cap_w));
        if (!is_stricter || !entry.holds_at(local)) continue;
        allowance.schedule = std::max(allowance.schedule, entry.cap_w ? Schedule::cap : Schedule::pause);
        if (entry.cap_w) allowance.cap_w = std::min(*entry.cap_w, allowance.cap_w.value_or(*entry.cap_w));
    }
    return allowance;
}

std::optional<double> price_at(std::time_t now, std::optional<double> price_per_kwh,
                               const std::vector<ScheduleEntry>& schedule) {
    std::tm local{};
    localtime_r(&now, &local);
    for (const ScheduleEntry& entry : schedule) {
        if (entry.price_per_kwh && entry.holds_at(local)) price_per_kwh = entry.price_per_kwh;
    }
    return price_per_kwh;
}

}  // namespace adit::config
