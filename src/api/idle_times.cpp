#include "api/idle_times.hpp"

#include "platform/json.hpp"

namespace adit::api {

void IdleTimes::extend(std::string_view cause, const TimeRange& times) {
    // Samples come a little late, and times are whole seconds.
    constexpr int64_t slack_s = 3;
    if (auto last = by_start_.upper_bound(times.first); last != by_start_.begin()) {
        Stretch& stretch = (--last)->second;
        if (stretch.cause == cause && stretch.end + slack_s >= times.first) {
            stretch.end = std::max(stretch.end, times.last);
            return;
        }
    }
    set(cause, times);
}

void IdleTimes::set(std::string_view cause, const TimeRange& times) {
    by_start_[times.first] = {std::string(cause), times.last};
    if (by_start_.size() <= capacity) return;
    // The new one is spared, as it may grow.
    const auto length = [&](const auto& entry) {
        return entry.first == times.first ? INT64_MAX : entry.second.end - entry.first;
    };
    by_start_.erase(std::ranges::min_element(by_start_, {}, length));
}

void IdleTimes::forget_before(int64_t time) {
    std::erase_if(by_start_, [time](const auto& entry) { return entry.second.end < time; });
}

nlohmann::json IdleTimes::json(const TimeRange& times) const {
    nlohmann::json all = nlohmann::json::array();
    for (const auto& [start, stretch] : by_start_) {
        if (start <= times.last && stretch.end >= times.first)
            all.push_back({{"cause", stretch.cause}, {"start", start}, {"end", stretch.end}});
    }
    return all;
}

void IdleTimes::read(const nlohmann::json& all) {
    for (const nlohmann::json& one : all)
        set(one.at("cause").get<std::string>(), {stored_time(one.at("start")), stored_time(one.at("end"))});
}

}  // namespace adit::api
