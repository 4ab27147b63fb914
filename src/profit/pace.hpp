#pragma once

#include <cstdint>
#include <optional>

#include "platform/time.hpp"

namespace adit::profit {

/// What one card does with one algorithm.
struct Pace {
    double rate = 0;  ///< 0 if the card fails at it.
    std::optional<double> watts;
    Duration setup{};  ///< From its first job to its first hashes: mostly the dataset.
};

/// Measures a card as it mines one algorithm, in windows. A pause interrupts a window and does not spoil it.
class PaceMeter {
public:
    struct Sample {
        enum class Activity {
            excused,  ///< It has no work, or is not meant to do any.
            failing,  ///< It is without a worker.
            loading,
            hashing
        };

        Activity activity = Activity::excused;
        Duration elapsed{};  ///< Since the last sample.
        Instant counted_at;  ///< The end of the last batch.
        uint64_t hashes = 0;
        std::optional<double> watts;
    };

    /// Gives a pace at the end of each window, and one with no rate if the card cannot finish one.
    std::optional<Pace> take(const Sample& sample, Duration window);

private:
    struct Window {
        Duration tried{};
        Duration counted{};
        uint64_t hashes = 0;
        double joules = 0;
        double metered_s = 0;
    };

    std::optional<Sample> last_;
    Duration setup_{};
    bool has_hashed_ = false;
    Duration hashing_for_{};
    Window window_;
};

}  // namespace adit::profit
