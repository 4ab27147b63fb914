#include "rig/money/chooser.hpp"

namespace adit::rig {

std::vector<size_t> Chooser::order(size_t card, const std::vector<size_t>& places) {
    std::erase_if(seats_, [&](const auto& entry) { return !rig_.cards.contains(entry.first); });
    Seat& seat = seats_[card];
    seat.places = places;
    std::vector<profit::Coin> coins;
    for (const size_t place : places) {
        const profit::Coin coin = coin_of(rig_.config.pools[place]);
        if (std::ranges::count(coins, coin) == 0) coins.push_back(coin);
    }
    if (std::exchange(seat.coins, coins) != coins) {
        seat.switcher = {};
        seat.rest = {};
        seat.last_choice.clear();
    }

    std::vector<size_t> ordered = places;
    auto rest = ordered.begin();
    for (const size_t offer : seat.switcher.preferred()) {
        rest = std::stable_partition(rest, ordered.end(), [&](size_t place) {
            return coin_of(rig_.config.pools[place]) == coins[offer];
        });
    }
    return ordered;
}

bool Chooser::tick(Duration elapsed, std::optional<double> cap_w) {
    const config::Profit& rules = rig_.config.profit;
    const bool switches = rules.switches && !on_trial_;
    const bool may_rest = rules.pauses_at_loss && !on_trial_;
    bool has_reordered = false;
    for (const auto& [index, card] : rig_.cards) {
        Seat& seat = seats_.at(index);
        if (rules.source) seat.paces.tick(card, cap_w, rig_.loop.now(), elapsed, rules.measure);
        const profit::Situation situation = situation_of(card, seat);

        const std::vector<size_t> before = seat.switcher.preferred();
        if (const auto choice =
                switches ? seat.switcher.update(situation, rules) : seat.switcher.give_up(situation.now))
            note(*choice, card, seat, situation);
        has_reordered = has_reordered || seat.switcher.preferred() != before;

        if (const auto choice = may_rest
                                    ? seat.rest.update(situation, rules, !seat.switcher.is_settled(situation))
                                    : seat.rest.give_up())
            note(*choice, card, seat, situation);
    }
    report();
    return has_reordered;
}

profit::Situation Chooser::situation_of(const Card& card, const Seat& seat) const {
    profit::Situation situation{.now = rig_.loop.now(), .cost_per_watt = rig_.market.cost_per_watt()};
    const pool::Settings* pool = rig_.groups.pool_of(card.worker().device().index);
    for (const profit::Coin& coin : seat.coins) {
        if (pool != nullptr && coin_of(*pool) == coin) situation.in_use = situation.offers.size();
        const std::optional<double> pay =
            card.worker().device().has_kernel_for(*coin.algorithm) ? rig_.market.pay(coin) : std::nullopt;
        situation.offers.push_back({pay, pay ? seat.paces.of(card, coin.algorithm) : std::nullopt});
    }
    return situation;
}

ChoiceNames Chooser::names_for(const profit::Choice& choice, const Seat& seat,
                               const profit::Situation& situation) const {
    const auto name_of = [&](size_t offer) {
        const profit::Coin& coin = seat.coins[offer];
        const size_t place = *std::ranges::find(
            seat.places, coin, [&](size_t each) { return coin_of(rig_.config.pools[each]); });
        return (coin.tag.empty() ? "" : coin.tag + " at ") + rig_.config.pools[place].label();
    };
    const config::Profit& rules = rig_.config.profit;
    const bool is_of_order = choice.kind == profit::Choice::Kind::config_order;
    const size_t in_use = situation.in_use.value_or(0);
    std::string cause = "its rate and watts have to be measured";
    if (on_trial_) {
        cause = "the config is on trial";
    } else if (!(is_of_order ? rules.switches : rules.pauses_at_loss)) {
        cause = is_of_order ? "switch is off" : "pause_at_loss is off";
    } else if (is_of_order || !situation.offers[in_use].pay) {
        cause = name_of(is_of_order ? 0 : in_use) + " has no usable price";
    } else if (!situation.cost_per_watt) {
        cause = "power has no price";
    }
    return {.offer = name_of(choice.offer),
            .other = choice.other ? name_of(*choice.other) : "",
            .cause = cause,
            .is_in_btc = !rules.has_currency()};
}

void Chooser::note(const profit::Choice& choice, const Card& card, Seat& seat,
                   const profit::Situation& situation) {
    const ChoiceNames names = names_for(choice, seat, situation);
    seat.last_choice = choice_text(choice, names);
    log::info("{}: {}", card.worker().device().label(), seat.last_choice);
    // What it finds is in the choice that follows.
    if (choice.kind == profit::Choice::Kind::measure) return;

    const auto shape = [](const profit::Choice& each, const ChoiceNames& words) {
        return std::tuple(each.kind, each.earning.has_value(), each.against.has_value(),
                          each.against > each.earning, words.offer, words.other, words.cause);
    };
    const size_t index = card.worker().device().index;
    for (Record& record : records_) {
        if (shape(record.choice, record.names) != shape(choice, names)) continue;
        if (choice.earning) *record.choice.earning += *choice.earning;
        if (choice.against) *record.choice.against += *choice.against;
        record.cards.insert(index);
        return;
    }
    records_.push_back({choice, names, {index}});
}

void Chooser::report() {
    for (const Record& record : std::exchange(records_, {})) {
        rig_.incidents.report({.kind = "choice",
                               .subject = cards_text(record.cards),
                               .text = choice_text(record.choice, record.names),
                               .level = std::nullopt});
    }
}

bool Chooser::rests(size_t card) const {
    const auto seat = seats_.find(card);
    return seat != seats_.end() && seat->second.rest.rests();
}

std::string Chooser::last_choice(size_t card) const {
    const config::Profit& rules = rig_.config.profit;
    return rules.switches || rules.pauses_at_loss ? seats_.at(card).last_choice : "";
}

double Chooser::best_rate(const algo::Algorithm* algorithm) const {
    double best = 0;
    for (const auto& [index, card] : rig_.cards) {
        if (card.job() && card.job()->algorithm == algorithm && !card.is_experimenting())
            best = std::max(best, card.worker().rate());
        best = std::max(best, seats_.at(index).paces.best_rate(algorithm));
    }
    return best;
}

}  // namespace adit::rig
