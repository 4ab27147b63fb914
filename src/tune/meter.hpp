#pragma once

#include <span>

#include "platform/time.hpp"
#include "tune/trial.hpp"

namespace adit::tune {

/// A card's running totals at the end of a batch, and its power over the last second.
struct Sample {
    Instant at;
    uint64_t work = 0;     ///< Hashes or solutions.
    uint64_t puzzles = 0;  ///< A solver's nonces; otherwise 0.
    uint64_t verified = 0;
    uint64_t run_id = 0;  ///< Changes whenever the card has been without work.
    double watts = 0;
};

/// Measures one step, from about a sample a second. The first fifth of it is left for the card to settle.
class Meter {
public:
    Meter(const Step& step, Duration step_time);

    /// Gives the measurement once the step has run its time without a break.
    std::optional<Measurement> take(const Sample& sample);

    /// The card is not at work, or not on the step's setting.
    void interrupt() { first_.reset(); }

private:
    Duration settling_;
    Duration length_;
    std::optional<Sample> first_;
    std::optional<Sample> start_;
    double watt_sum_ = 0;
    int watt_samples_ = 0;
};

/// A card can also go wrong by missing results. That shows beside the stable trials before it.
bool misses_results(const Measurement& measurement, std::span<const Trial> earlier,
                    double solutions_per_nonce = 0);

}  // namespace adit::tune
