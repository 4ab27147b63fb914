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
    std::string json(int64_t now) const;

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

    std::map<Key, std::map<int64_t, Mean>> series_;
};

}  // namespace adit::api
