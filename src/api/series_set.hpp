#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace adit::api {

/// In seconds since 1970, which hold across a reboot. Both ends belong to it.
struct TimeRange {
    int64_t first = 0;
    int64_t last = 0;
};

inline constexpr TimeRange all_time{INT64_MIN, INT64_MAX};

/// Throws std::exception for what no clock could have said.
int64_t stored_time(const nlohmann::json& number);

/// A rig's clock may be wrong until it has been set, so nothing counts as old until it has run steadily for
/// an hour.
class ClockTrust {
public:
    /// To be called at least once a minute.
    bool is_steady(int64_t now);

private:
    int64_t last_seen_ = 0;
    int64_t steady_since_ = 0;
};

/// Rates, temperatures and power over a span of time, with a point for each step.
class SeriesSet {
public:
    struct Key {
        std::string quantity;  ///< "rate", "temp" or "power".
        std::string algo;      ///< Of a rate.
        std::string unit;

        bool operator<(const Key& other) const {
            return quantity != other.quantity ? quantity < other.quantity : algo < other.algo;
        }
    };

    using Readings = std::map<Key, double>;

    struct Scale {
        int64_t step_s = 0;
        int64_t span_s = 0;
        bool keeps_peak_temp = false;  ///< A mean over a long step would hide it.

        TimeRange span_until(int64_t now) const { return {now - span_s + 1, now}; }
    };

    explicit SeriesSet(const Scale& scale) : scale_(scale) {}

    const Scale& scale() const { return scale_; }
    bool empty() const { return series_.empty(); }

    void add(const Readings& readings, int64_t now);

    /// Points that lie ahead are kept while there is room, and so are old ones unless the clock is steady.
    void forget_old(int64_t now, bool clock_is_steady);

    /// An array of objects with `quantity`, `algo`, `unit`, and `points` of `[time, value]`.
    std::string json(const TimeRange& times) const;

    /// The same in a third of the room: a point's values go on for as many steps as follow without a gap. It
    /// has each step that the times touch.
    std::string packed_json(TimeRange times) const;

    /// Takes either form, in place of the points that it has for those times. Throws std::exception.
    void read(const nlohmann::json& all);

private:
    struct Mean {
        double sum = 0;
        int count = 0;
    };

    std::string json_of(const TimeRange& times, bool packed) const;

    Scale scale_;
    std::map<Key, std::map<int64_t, Mean>> series_;
};

}  // namespace adit::api
