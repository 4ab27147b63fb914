#include "worker/race.hpp"

#include <utility>

namespace adit::worker {
namespace {

/// Of the smallest that keep the card busy: enough that the gaps between batches hardly count.
constexpr uint32_t min_batches_in_one = 32;

}  // namespace

Race::Race(kernels::Engine& engine, pow::ByteView input)
    : engine_(engine),
      input_(input.begin(), input.end()),
      tallies_(engine.variants().size()),
      batch_size_(std::min(engine.max_batch() / engine.min_batch(), min_batches_in_one) *
                  engine.min_batch()) {}

bool Race::poll(Instant now) {
    const size_t variant = std::min(lap_, 2 * tallies_.size() - 1 - lap_);
    if (!lap_started_at_) {
        engine_.use_variant(variant);
        lap_started_at_ = now;
    }
    const bool is_ending = now - *lap_started_at_ >= lap_time;
    for (; !is_ending && in_flight_ < engine_.queue_depth().least; ++in_flight_)
        engine_.launch({.input = input_, .count = batch_size_, .filter = 0, .exhaustive = false});
    if (const auto result = in_flight_ > 0 ? engine_.poll() : std::nullopt) {
        tallies_[variant].nonces += result->work;
        --in_flight_;
    }
    if (!is_ending || in_flight_ > 0) return false;
    tallies_[variant].time += now - *std::exchange(lap_started_at_, std::nullopt);
    return ++lap_ == 2 * tallies_.size();
}

std::vector<double> Race::rates() const {
    std::vector<double> rates;
    rates.reserve(tallies_.size());
    for (const Tally& tally : tallies_) rates.push_back(tally.nonces / to_seconds(tally.time));
    return rates;
}

}  // namespace adit::worker
