#pragma once

#include <string_view>

#include "api/series_set.hpp"
#include "rig/snapshot.hpp"

namespace adit::api {

/// The rate of each algorithm, the hottest card's temperature, and the power of all cards.
SeriesSet::Readings rig_readings(const rig::Snapshot& snapshot);

/// The rig's readings over the last day, as a mean for each minute.
class History {
public:
    static constexpr int64_t step_s = 60;
    static constexpr int64_t span_s = 24 * 3600;

    History() = default;

    /// From what `json` gave. Throws std::exception.
    explicit History(std::string_view json);

    void add(const rig::Snapshot& snapshot, int64_t now);

    /// The minutes of the day up to `now`.
    std::string json(int64_t now) const { return json_of(now, minutes_.scale().span_until(now)); }

    /// Every minute that it holds, as the clock may be wrong.
    std::string stored_json(int64_t now) const { return json_of(now, all_time); }

    SeriesSet& minutes() { return minutes_; }
    const SeriesSet& minutes() const { return minutes_; }

private:
    std::string json_of(int64_t now, const TimeRange& times) const;

    SeriesSet minutes_{{step_s, span_s}};
    ClockTrust clock_;
};

}  // namespace adit::api
