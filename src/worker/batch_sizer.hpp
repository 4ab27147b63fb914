#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "platform/time.hpp"

namespace adit::worker {

/// Finds the batch size that takes a device about 16 ms. A batch costs the host up to 0.25 ms, so much
/// shorter ones would take over 2% of a core; with two in flight, much longer ones would hold up a new job
/// for 50 ms.
class BatchSizer {
public:
    static constexpr double batch_seconds = 0.016;

    /// Where several batches are noticed at once, the pace needs a `least_window` that spans many naps.
    BatchSizer(uint32_t least, uint32_t most, Duration least_window = {})
        : least_(least), most_(most), size_(least), least_window_(least_window) {}

    uint32_t size() const { return size_; }

    /// For the first batch of a new job, whose first results then come without delay.
    uint32_t short_size() const { return std::max(least_, size_ / 8); }

    /// Until it is known, a batch is taken to last as long as it should.
    double nonces_per_second() const { return pace_ > 0 ? pace_ : size_ / batch_seconds; }

    /// How long so many nonces will take; zero until the pace is known.
    Duration time_for(uint32_t nonces) const { return from_seconds(pace_ > 0 ? nonces / pace_ : 0); }

    /// A batch is noticed some time after its end, so the pace is taken over several, unless they are long.
    void finished(uint32_t nonces, Instant now) {
        if (window_start_) {
            nonces_ += nonces;
            const Duration window = now - *window_start_;
            if ((++batches_ < 8 && window < ample_window) || window <= least_window_) return;
            pace_ = static_cast<double>(nonces_) / to_seconds(window);
            const double fitting = pace_ * batch_seconds;
            size_ = static_cast<uint32_t>(
                std::clamp<double>(std::clamp(fitting, size_ / 2.0, size_ * 4.0), least_, most_));
            if (size_ < most_) size_ -= size_ % least_;  // a part of a wave leaves a part of the card idle
        }
        window_start_ = now;
        nonces_ = 0;
        batches_ = 0;
    }

    /// Time without work says nothing about the device's pace.
    void went_idle() { window_start_.reset(); }

private:
    static constexpr Duration ample_window = std::chrono::milliseconds(500);

    uint32_t least_;
    uint32_t most_;
    uint32_t size_;
    Duration least_window_;
    double pace_ = 0;  ///< Nonces a second.
    std::optional<Instant> window_start_;
    uint64_t nonces_ = 0;
    int batches_ = 0;
};

}  // namespace adit::worker
