#pragma once

#include <string_view>

#include "api/series_set.hpp"

namespace adit::api {

/// When a card or the rig did not mine, and why.
class IdleTimes {
public:
    /// Past that, the shortest are forgotten, so that a card that keeps failing hides no long outage.
    static constexpr size_t capacity = 250;

    bool empty() const { return by_start_.empty(); }

    /// Makes the last one longer, if this goes on from it.
    void extend(std::string_view cause, const TimeRange& times);

    /// In place of one that began then.
    void set(std::string_view cause, const TimeRange& times);

    void forget_before(int64_t time);

    /// An array of objects with `cause`, `start` and `end`, for those that touch the times.
    nlohmann::json json(const TimeRange& times) const;

    /// Adds what `json` gave. Throws std::exception.
    void read(const nlohmann::json& all);

private:
    struct Stretch {
        std::string cause;
        int64_t end = 0;
    };

    std::map<int64_t, Stretch> by_start_;
};

}  // namespace adit::api
