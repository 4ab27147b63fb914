#include "rig/money/card_paces.hpp"

namespace adit::rig {
namespace {

/// Datasets grow and cards age, but slowly.
constexpr Duration pace_lifetime = std::chrono::days(7);
/// After this, a card is tried again with an algorithm at which it failed.
constexpr Duration failure_lifetime = std::chrono::hours(6);

/// How much a later window counts against those before.
constexpr double new_window_weight = 0.25;

profit::PaceMeter::Sample::Activity pace_activity(const Card& card) {
    using Activity = profit::PaceMeter::Sample::Activity;
    const WorkerProcess& worker = card.worker();
    if (!card.job() || !card.wants_work() || card.is_experimenting() || card.is_disabled() ||
        worker.state() == WorkerProcess::State::idle)
        return Activity::excused;
    if (worker.state() != WorkerProcess::State::mining) return Activity::failing;
    return worker.is_loading() ? Activity::loading : Activity::hashing;
}

}  // namespace

CardPaces::Conditions CardPaces::conditions_for(const Card& card, const algo::Algorithm* algorithm) const {
    return {algorithm, card.hardware().configured_for(algorithm), cap_w_};
}

void CardPaces::tick(const Card& card, std::optional<double> cap_w, Instant now, Duration elapsed,
                     Duration window) {
    cap_w_ = cap_w;
    std::erase_if(measured_, [&](const Measured& each) {
        return now - each.at >= (each.pace.rate > 0 ? pace_lifetime : failure_lifetime);
    });
    if (!card.job()) {
        meter_.take({}, window);
        return;
    }
    const Conditions conditions = conditions_for(card, card.job()->algorithm);
    if (std::exchange(conditions_, conditions) != conditions) meter_ = {};
    // So that its next try is with another algorithm.
    if (!std::exchange(was_disabled_, card.is_disabled()) && card.is_disabled()) keep({}, now);

    const WorkCount& count = card.worker().counters().reading;
    const std::optional<hardware::Reading>& reading = card.hardware().reading();
    if (const auto pace = meter_.take({.activity = pace_activity(card),
                                       .elapsed = elapsed,
                                       .counted_at = count.at,
                                       .hashes = count.hashes,
                                       .watts = reading ? reading->watts : std::nullopt},
                                      window))
        keep(*pace, now);
}

void CardPaces::keep(profit::Pace pace, Instant now) {
    // Under new conditions the dataset is there already, so the meter sees no setup.
    for (const Measured& each : measured_) {
        if (each.conditions.algorithm == conditions_.algorithm && pace.setup == Duration{})
            pace.setup = each.pace.setup;
    }
    const auto known = std::ranges::find(measured_, conditions_, &Measured::conditions);
    if (known == measured_.end()) return measured_.push_back({conditions_, pace, now});
    const profit::Pace& before = known->pace;
    if (before.rate > 0 && pace.rate > 0) {
        pace.rate = std::lerp(before.rate, pace.rate, new_window_weight);
        if (before.watts)
            pace.watts = std::lerp(*before.watts, pace.watts.value_or(*before.watts), new_window_weight);
    }
    *known = {conditions_, pace, now};
}

std::optional<profit::Pace> CardPaces::of(const Card& card, const algo::Algorithm* algorithm) const {
    const auto known = std::ranges::find(measured_, conditions_for(card, algorithm), &Measured::conditions);
    if (known == measured_.end()) return std::nullopt;
    const std::optional<hardware::Reading>& reading = card.hardware().reading();
    const bool lacks_watts = known->pace.rate > 0 && !known->pace.watts && reading && reading->watts;
    return lacks_watts ? std::nullopt : std::optional(known->pace);
}

double CardPaces::best_rate(const algo::Algorithm* algorithm) const {
    double best = 0;
    for (const Measured& each : measured_) {
        if (each.conditions.algorithm == algorithm) best = std::max(best, each.pace.rate);
    }
    return best;
}

}  // namespace adit::rig
