#pragma once

#include <map>

#include "profit/rest_policy.hpp"
#include "profit/switcher.hpp"
#include "rig/money/card_paces.hpp"
#include "rig/money/choice_text.hpp"
#include "rig/money/market.hpp"
#include "rig/work/pool_groups.hpp"

namespace adit::rig {

/// Carries out `switch` and `pause_at_loss`: measures the cards, asks their policies, and records the
/// choices.
class Chooser {
public:
    /// The config and the cards may change while it lives.
    struct Dependencies {
        platform::Loop& loop;
        const config::Config& config;
        const std::map<size_t, Card>& cards;
        const PoolGroups& groups;
        const Market& market;
        IncidentLog& incidents;
    };

    explicit Chooser(const Dependencies& dependencies) : rig_(dependencies) {}

    /// Is told a card's pools, as places in the config, and gives them in the order to mine them in.
    std::vector<size_t> order(size_t card, const std::vector<size_t>& places);

    /// Returns whether the order of a card's pools has changed.
    bool tick(Duration elapsed, std::optional<double> cap_w);

    /// A config on trial has to prove its own first pool, so prices have no say meanwhile.
    void set_on_trial(bool on_trial) { on_trial_ = on_trial; }

    bool rests(size_t card) const;
    std::string last_choice(size_t card) const;
    double best_rate(const algo::Algorithm* algorithm) const;

private:
    struct Seat {
        std::vector<size_t> places;
        std::vector<profit::Coin> coins;  ///< Of those pools, each once: the policies' offers.
        CardPaces paces;
        profit::Switcher switcher;
        profit::RestPolicy rest;
        std::string last_choice;
    };

    /// Cards that make the same choice at once share a record, with the sums of their figures.
    struct Record {
        profit::Choice choice;
        ChoiceNames names;
        std::set<size_t> cards;
    };

    profit::Situation situation_of(const Card& card, const Seat& seat) const;
    ChoiceNames names_for(const profit::Choice& choice, const Seat& seat,
                          const profit::Situation& situation) const;
    void note(const profit::Choice& choice, const Card& card, Seat& seat, const profit::Situation& situation);
    void report();

    Dependencies rig_;
    bool on_trial_ = false;
    std::map<size_t, Seat> seats_;  ///< By the card's number.
    std::vector<Record> records_;   ///< Of this tick.
};

}  // namespace adit::rig
