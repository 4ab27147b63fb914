#include "api/history.hpp"

#include <utility>

#include "platform/format.hpp"
#include "platform/json.hpp"

namespace adit::api {

History::History(std::string_view json) {
    const nlohmann::json stored = nlohmann::json::parse(json);
    for (const nlohmann::json& series : stored.at("series")) {
        auto& minutes = series_[{series.at("quantity"), series.at("algo"), series.at("unit")}];
        for (const nlohmann::json& point : series.at("points"))
            minutes[point.at(0).get<int64_t>()] = {point.at(1).get<double>(), 1};
    }
}

void History::add(const rig::Snapshot& snapshot, int64_t now) {
    std::map<Key, double> values;
    for (const rig::DeviceSnapshot& card : snapshot.devices) {
        if (!card.algo.empty()) values[{"rate", card.algo, card.unit}] += card.rate;
    }
    if (values.empty() && !snapshot.pools.empty())
        values[{"rate", snapshot.pools.front().algo, snapshot.pools.front().unit}] = 0;
    std::optional<double> hottest;
    for (const rig::DeviceSnapshot& card : snapshot.devices) hottest = std::max(hottest, card.temp_c);
    if (hottest) values[{"temp", "", "C"}] = *hottest;
    if (snapshot.watts) values[{"power", "", "W"}] = *snapshot.watts;

    for (const auto& [key, value] : values) {
        Mean& mean = series_[key][now - now % step_s];
        mean.sum += value;
        ++mean.count;
    }
    forget_old(now);
}

/// The clock may be wrong until it has been set. So minutes that lie ahead are kept while there is room, and
/// so are old ones until the clock has run steadily for an hour.
void History::forget_old(int64_t now) {
    constexpr int64_t time_to_trust_s = 3600;
    if (std::abs(now - std::exchange(last_added_, now)) > 2 * step_s) steady_since_ = now;

    for (auto& [key, minutes] : series_) {
        if (now - steady_since_ >= time_to_trust_s)
            minutes.erase(minutes.begin(), minutes.upper_bound(now - span_s));
        while (minutes.size() > 2 * span_s / step_s)
            minutes.erase(minutes.begin()->first <= now - span_s ? minutes.begin()
                                                                 : std::prev(minutes.end()));
    }
    std::erase_if(series_, [](const auto& entry) { return entry.second.empty(); });
}

std::string History::json_between(int64_t now, int64_t after, int64_t last) const {
    std::string all;
    for (const auto& [key, minutes] : series_) {
        std::string points;
        for (auto minute = minutes.upper_bound(after); minute != minutes.upper_bound(last); ++minute) {
            const auto& [time, mean] = *minute;
            points += formatted("{}[{},{:.5g}]", points.empty() ? "" : ",", time, mean.sum / mean.count);
        }
        if (points.empty()) continue;
        all += formatted(R"({}{{"quantity":{},"algo":{},"unit":{},"points":[{}]}})", all.empty() ? "" : ",",
                         platform::json_line(key.quantity), platform::json_line(key.algo),
                         platform::json_line(key.unit), points);
    }
    return formatted(R"({{"time":{},"step_s":{},"series":[{}]}})", now, step_s, all);
}

}  // namespace adit::api
