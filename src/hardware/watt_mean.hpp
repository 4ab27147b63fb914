// What a card draws while it works, from readings that come about once a second.
#pragma once

#include <optional>

#include "platform/time.hpp"

namespace adit::hardware {

/// The driver's figure is itself a mean, which takes up to two seconds to forget that the card was idle.
class WattMean {
public:
    void take(double watts, Duration at_work) {
        if (at_work < std::chrono::seconds(1)) return;
        if (at_work < std::chrono::seconds(2)) {
            rising_ = watts;
            return;
        }
        sum_ += watts;
        ++count_;
    }

    /// A run too short for a settled reading gives the one that may still have been rising.
    std::optional<double> watts() const { return count_ > 0 ? sum_ / count_ : rising_; }

private:
    std::optional<double> rising_;
    double sum_ = 0;
    int count_ = 0;
};

}  // namespace adit::hardware
