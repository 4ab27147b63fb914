#include "api/series_set.hpp"

#include <utility>

#include "platform/format.hpp"
#include "platform/json.hpp"

namespace adit::api {

int64_t stored_time(const nlohmann::json& number) {
    if (std::abs(number.get<double>()) > 1e12) throw std::out_of_range("no time");
    return number.get<int64_t>();
}

bool ClockTrust::is_steady(int64_t now) {
    constexpr int64_t least_jump_s = 120;
    constexpr int64_t time_to_trust_s = 3600;
    if (std::abs(now - std::exchange(last_seen_, now)) > least_jump_s) steady_since_ = now;
    return now - steady_since_ >= time_to_trust_s;
}

void SeriesSet::add(const Readings& readings, int64_t now) {
    for (const auto& [key, value] : readings) {
        Mean& mean = series_[key][now - now % scale_.step_s];
        const bool is_peak = scale_.keeps_peak_temp && key.quantity == "temp" && mean.count > 0;
        mean = is_peak ? Mean{std::max(mean.sum, value), 1} : Mean{mean.sum + value, mean.count + 1};
    }
}

void SeriesSet::forget_old(int64_t now, bool clock_is_steady) {
    const int64_t last_old = now - scale_.span_s;
    for (auto& [key, points] : series_) {
        if (clock_is_steady) points.erase(points.begin(), points.upper_bound(last_old));
        while (std::ssize(points) > 2 * scale_.span_s / scale_.step_s)
            points.erase(points.begin()->first <= last_old ? points.begin() : std::prev(points.end()));
    }
    std::erase_if(series_, [](const auto& entry) { return entry.second.empty(); });
}

std::string SeriesSet::json(const TimeRange& times) const {
    return json_of(times, false);
}

std::string SeriesSet::packed_json(TimeRange times) const {
    times.first -= times.first % scale_.step_s;
    return json_of(times, true);
}

std::string SeriesSet::json_of(const TimeRange& times, bool packed) const {
    std::string all;
    for (const auto& [key, points] : series_) {
        std::string text;
        int64_t next_time = 0;
        for (auto point = points.lower_bound(times.first); point != points.end(); ++point) {
            const auto& [time, mean] = *point;
            if (time > times.last) break;
            if (text.empty() || !packed || time != next_time)
                text += formatted("{}[{}", text.empty() ? "" : "],", time);
            text += formatted(",{:.5g}", mean.sum / mean.count);
            next_time = time + scale_.step_s;
        }
        if (text.empty()) continue;
        all += formatted(R"({}{{"quantity":{},"algo":{},"unit":{},"points":[{}]]}})", all.empty() ? "" : ",",
                         platform::json_line(key.quantity), platform::json_line(key.algo),
                         platform::json_line(key.unit), text);
    }
    return '[' + all + ']';
}

void SeriesSet::read(const nlohmann::json& all) {
    for (const nlohmann::json& series : all) {
        auto& points = series_[{series.at("quantity"), series.at("algo"), series.at("unit")}];
        for (const nlohmann::json& run : series.at("points")) {
            int64_t time = stored_time(run.at(0));
            for (size_t i = 1; i < run.size(); ++i, time += scale_.step_s)
                points[time] = {run[i].get<double>(), 1};
        }
    }
}

}  // namespace adit::api
