#include "profit/switcher.hpp"

#include <algorithm>
#include <utility>

namespace adit::profit {
namespace {

/// A pool that the card has not reached by then is taken to be down.
constexpr Duration time_to_reach = std::chrono::seconds(30);

/// A new dataset has to pay for itself within the least stay, or within this if that is shorter.
constexpr Duration least_payback_time = std::chrono::minutes(30);

using Profits = std::vector<std::optional<double>>;

/// Power counts only if it is known for all, or the one without watts would seem to run for nothing.
Profits profits_of(const Situation& situation) {
    const bool has_watts = std::ranges::all_of(
        situation.offers, [](const Offer& offer) { return !offer.is_known() || offer.pace->watts; });
    const double cost_per_watt = has_watts ? situation.cost_per_watt.value_or(0) : 0;
    Profits profits(situation.offers.size());
    for (size_t i = 0; i < profits.size(); ++i) {
        const Offer& offer = situation.offers[i];
        if (offer.is_known()) profits[i] = offer.revenue() - cost_per_watt * offer.pace->watts.value_or(0);
    }
    return profits;
}

/// What a move has to gain.
double hurdle(const Situation& situation, size_t from, size_t to, const config::Profit& rules) {
    const Offer& next = situation.offers[to];
    const Duration setup = to == situation.in_use ? Duration{} : next.pace->setup;
    return situation.offers[from].revenue() * rules.margin_percent / 100 +
           next.revenue() * to_seconds(setup) / to_seconds(std::max(rules.stay, least_payback_time));
}

std::optional<size_t> best_other(const Profits& profits, size_t than) {
    std::optional<size_t> best;
    for (size_t i = 0; i < profits.size(); ++i) {
        if (i != than && profits[i] && (!best || profits[i] > profits[*best])) best = i;
    }
    return best;
}

}  // namespace

std::optional<Choice> Switcher::update(const Situation& situation, const config::Profit& rules) {
    // With no price for the owner's first choice, nothing can be said to beat it.
    if (situation.offers.size() < 2 || !situation.offers.front().pay) return give_up(situation.now);
    if (!situation.in_use) return std::nullopt;
    if (situation.offers[*situation.in_use].awaits_measuring()) {
        if (visited_ == situation.in_use && !measured_at_) return std::nullopt;
        visited_ = situation.in_use;
        measured_at_.reset();
        owes_choice_ = true;
        return Choice{.kind = Choice::Kind::measure, .offer = *visited_};
    }
    if (!measured_at_) measured_at_ = situation.now;

    const Profits profits = profits_of(situation);
    const size_t own = incumbent(situation);
    const bool may_move = owes_choice_ || !chosen_at_ || situation.now - *chosen_at_ >= rules.stay;
    std::vector<size_t> leaders;
    for (size_t i = 0; i < profits.size(); ++i) {
        if (i == own || !profits[i]) continue;
        const double gain = profits[own] ? *profits[i] - *profits[own] : 0;
        if (!profits[own] ||
            (was_ahead(i, own) ? gain > 0 : may_move && gain > hurdle(situation, own, i, rules)))
            leaders.push_back(i);
    }
    std::ranges::stable_sort(leaders,
                             [&](size_t one, size_t other) { return profits[one] > profits[other]; });
    const auto newcomer = std::ranges::find_if(leaders, [&](size_t each) { return !was_ahead(each, own); });
    const size_t chosen = newcomer != leaders.end() ? *newcomer : leaders.empty() ? own : leaders.front();
    owes_choice_ = owes_choice_ || newcomer != leaders.end() || (leaders.empty() && own != leaders_.front());
    leaders.push_back(own);
    prefer(situation, std::move(leaders));

    const bool goes_on_measuring = preferred_ != leaders_ && situation.now - *measured_at_ < time_to_reach;
    if (goes_on_measuring || !std::exchange(owes_choice_, false)) return std::nullopt;
    chosen_at_ = situation.now;
    const std::optional<size_t> other = chosen != own ? own : best_other(profits, own);
    return Choice{.kind = Choice::Kind::best,
                  .offer = chosen,
                  .earning = profits[chosen],
                  .other = other,
                  .against = other ? profits[*other] : std::nullopt};
}

/// A coin that the card has only come to measure has to beat the one that it came from.
size_t Switcher::incumbent(const Situation& situation) {
    const size_t home = leaders_.front();
    if (visited_ != situation.in_use || visited_ == home || !situation.offers[home].is_known() ||
        situation.now - *measured_at_ >= time_to_reach)
        visited_.reset();
    return visited_ ? home : *situation.in_use;
}

bool Switcher::was_ahead(size_t offer, size_t of) const {
    return std::ranges::find(leaders_, offer) < std::ranges::find(leaders_, of);
}

void Switcher::prefer(const Situation& situation, std::vector<size_t> leaders) {
    leaders_ = std::move(leaders);
    std::vector<size_t> preferred;
    for (size_t i = 0; i < situation.offers.size(); ++i) {
        if (situation.offers[i].awaits_measuring()) preferred.push_back(i);
    }
    preferred.insert(preferred.end(), leaders_.begin(), leaders_.end());
    if (preferred != preferred_) preferred_since_ = situation.now;
    preferred_ = std::move(preferred);
}

std::optional<Choice> Switcher::give_up(Instant now) {
    const bool moves = !preferred_.empty() && preferred_.front() != 0;
    const std::optional<Instant> chosen_at = moves ? now : chosen_at_;
    *this = {};
    chosen_at_ = chosen_at;
    return moves ? std::optional(Choice{.kind = Choice::Kind::config_order}) : std::nullopt;
}

bool Switcher::is_settled(const Situation& situation) const {
    return !owes_choice_ && (preferred_.empty() || preferred_.front() == situation.in_use ||
                             situation.now - preferred_since_ >= time_to_reach);
}

}  // namespace adit::profit
