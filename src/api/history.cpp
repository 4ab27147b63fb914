#include "api/history.hpp"

#include "platform/format.hpp"
#include "platform/json.hpp"

namespace adit::api {

SeriesSet::Readings rig_readings(const rig::Snapshot& snapshot) {
    SeriesSet::Readings values;
    for (const rig::DeviceSnapshot& card : snapshot.devices) {
        if (!card.algo.empty()) values[{"rate", card.algo, card.unit}] += card.rate;
    }
    if (values.empty() && !snapshot.pools.empty())
        values[{"rate", snapshot.pools.front().algo, snapshot.pools.front().unit}] = 0;
    std::optional<double> hottest;
    for (const rig::DeviceSnapshot& card : snapshot.devices) hottest = std::max(hottest, card.temp_c);
    if (hottest) values[{"temp", "", "C"}] = *hottest;
    if (snapshot.watts) values[{"power", "", "W"}] = *snapshot.watts;
    return values;
}

History::History(std::string_view json) {
    minutes_.read(nlohmann::json::parse(json).at("series"));
}

void History::add(const rig::Snapshot& snapshot, int64_t now) {
    minutes_.add(rig_readings(snapshot), now);
    minutes_.forget_old(now, clock_.is_steady(now));
}

std::string History::json_of(int64_t now, const TimeRange& times) const {
    return formatted(R"({{"time":{},"step_s":{},"series":{}}})", now, step_s, minutes_.json(times));
}

}  // namespace adit::api
