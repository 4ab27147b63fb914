#pragma once

#include "api/history.hpp"
#include "api/idle_times.hpp"
#include "rig/incidents/incident.hpp"

namespace adit::api {

/// The last week of each card and of the rig: readings, outages and pauses.
class WeekHistory {
public:
    /// How often `add` is to be called.
    static constexpr int64_t sample_s = 5;
    static constexpr SeriesSet::Scale day_scale{300, History::span_s, true};
    static constexpr SeriesSet::Scale week_scale{1800, 7 * History::span_s, true};

    enum class Span { day, week };

    /// The whole is large, so it is stored seldom, and the rig's day in a file beside it. The recent part has
    /// what has changed in either since.
    struct Stored {
        std::optional<std::string> recent;
        std::optional<std::string> whole;
    };

    void add(const rig::Snapshot& snapshot, int64_t now);

    /// The rig was off during its stops and crashes. A gap in the samples would not tell: a crash loses the
    /// last ones, and none are taken while the port is closed.
    void add_stops(const std::vector<rig::Incident>& incidents, int64_t now);

    std::string card_json(const rig::DeviceSnapshot& card, Span span, int64_t now) const;
    std::string rig_json(Span span, int64_t now) const;

    History& rig_day() { return rig_day_; }

    /// The parts that are due.
    Stored take_stored();

    /// Takes the whole, and after that and the rig's day, the recent part. Throws std::exception.
    void read(std::string_view json);

private:
    struct Track {
        SeriesSet day{day_scale};
        SeriesSet week{week_scale};
        IdleTimes outages;
        IdleTimes pauses;

        // Of the last sample:
        std::optional<SeriesSet::Key> rate_key;
        uint64_t restarts = 0;
    };

    /// Why it does not mine; no cause if it does.
    struct Idleness {
        std::string cause;
        bool is_pause = false;
    };

    static Idleness idleness_of(const rig::DeviceSnapshot& card);
    static void add_idleness(Track& track, const Idleness& idleness, int64_t now);
    static void add_card(Track& track, const rig::DeviceSnapshot& card, int64_t now);
    void add_rig(const rig::Snapshot& snapshot, int64_t now);
    void forget_old(int64_t now);
    std::string json_of(const Track& track, const SeriesSet& series, int64_t now) const;
    std::string stored_json(const std::optional<TimeRange>& part) const;

    History rig_day_;
    Track rig_;  ///< But for the readings of its day.
    std::map<std::string, Track> cards_;
    IdleTimes stops_;
    ClockTrust clock_;
    std::optional<TimeRange> changed_;  ///< Since the whole was stored.
};

}  // namespace adit::api
