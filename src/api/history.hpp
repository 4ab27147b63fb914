#pragma once

#include <map>
#include <string_view>

#include "rig/snapshot.hpp"

namespace adit::api {

/// The rig's rates, heat and power over the last day, as a mean for each minute. Times are in seconds since
/// 1970, so that they hold across a reboot.
class History {
public:
    static constexpr int64_t step_s = 60;
    static constexpr int64_t span_s = 24 * 3600;

    History() = default;

    /// From what `json` gave. Throws std::exception.
    explicit History(std::string_view json);

    void add(const rig::Snapshot& snapshot, int64_t now);

    /// The minutes of the day up to `now`.
    std::string json(int64_t now) const { return json_between(now, now - span_s, now); }

    /// Every minute that it holds, as the clock may be wrong.
    std::string stored_json(int64_t now) const { return json_between(now, INT64_MIN, INT64_MAX); }

private:
    struct Key {
        std::string quantity;  ///< "rate", "temp" or "power".
        std::string algo;      ///< Of a rate.
        std::string unit;

        bool operator<(const Key& other) const {
            return quantity != other.quantity ? quantity < other.quantity : algo < other.algo;
        }
    };

    struct Mean {
        double sum = 0;
        int count = 0;
    };

    void forget_old(int64_t now);
    std::string json_between(int64_t now, int64_t after, int64_t last) const;

    std::map<Key, std::map<int64_t, Mean>> series_;
    int64_t last_added_ = 0;
    int64_t steady_since_ = 0;  ///< When the clock last jumped.
};

}  // namespace adit::api
