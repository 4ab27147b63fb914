#include "tune/meter.hpp"

#include <cmath>

namespace adit::tune {
namespace {

/// Half the time between samples, so that the nearest one ends a span, and not the next.
constexpr Duration rounding = std::chrono::milliseconds(500);

/// Results come by chance. Fewer are a fault only under this part of the usual, and so many deviations short.
constexpr double least_yield = 0.5;
constexpr double deviations = 6;

}  // namespace

Meter::Meter(const Step& step, Duration step_time)
    : settling_(step_time / 5), length_(step_time * (step.is_proof ? proof_steps : 1) - settling_) {}

std::optional<Measurement> Meter::take(const Sample& sample) {
    if (!first_ || first_->run_id != sample.run_id) {
        first_ = sample;
        start_.reset();
    }
    if (!start_) {
        if (sample.at - first_->at + rounding >= settling_) start_ = sample;
        watt_sum_ = 0;
        watt_samples_ = 0;
        return std::nullopt;
    }
    watt_sum_ += sample.watts;
    ++watt_samples_;
    if (sample.at - start_->at + rounding < length_) return std::nullopt;

    const double seconds = to_seconds(sample.at - start_->at);
    const auto work = static_cast<double>(sample.work - start_->work);
    const auto puzzles = static_cast<double>(sample.puzzles - start_->puzzles);
    const bool solves = puzzles > 0;
    return Measurement{.rate = work / seconds,
                       .pace = (solves ? puzzles : work) / seconds,
                       .watts = watt_sum_ / watt_samples_,
                       .results = static_cast<double>(sample.verified - start_->verified),
                       .effort = solves ? puzzles : seconds};
}

bool misses_results(const Measurement& measurement, std::span<const Trial> earlier,
                    double solutions_per_nonce) {
    double results = 0;
    double effort = 0;
    for (const Trial& trial : earlier) {
        if (trial.outcome != Outcome::stable) continue;
        results += trial.measurement.results;
        effort += trial.measurement.effort;
    }
    const bool are_rare =
        solutions_per_nonce > 0 && solutions_per_nonce * measurement.effort < deviations * deviations;
    if (effort == 0) return measurement.results == 0 && !are_rare;
    const double expected = results / effort * measurement.effort;
    return measurement.results <
           std::min(least_yield * expected, expected - deviations * std::sqrt(expected));
}

}  // namespace adit::tune
