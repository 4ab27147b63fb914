#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>

#include "platform/time.hpp"

namespace adit::rig {

/// A running total of hashes, at the end of a batch.
struct WorkCount {
    Instant at;
    uint64_t hashes = 0;
};

inline double rate_between(const WorkCount& first, const WorkCount& last) {
    return last.at > first.at
               ? static_cast<double>(last.hashes - first.hashes) / to_seconds(last.at - first.at)
               : 0;
}

/// Hashes a second, over the last 15 seconds.
class RateMeter {
public:
    void add(const WorkCount& reading) {
        readings_.push_back(reading);
        while (reading.at - readings_.front().at > std::chrono::seconds(15)) readings_.pop_front();
    }

    void reset() { readings_.clear(); }
    /// Reports come ten times a second, or after each batch if those are longer.
    bool has_stalled(Instant now) const {
        if (readings_.size() < 2) return false;
        const Duration usual_gap = (readings_.back().at - readings_.front().at) / (std::ssize(readings_) - 1);
        return now - readings_.back().at > std::max<Duration>(std::chrono::seconds(3), 3 * usual_gap);
    }

    double rate(Instant now) const {
        return readings_.empty() || has_stalled(now) ? 0 : rate_between(readings_.front(), readings_.back());
    }

private:
    std::deque<WorkCount> readings_;
};

}  // namespace adit::rig
