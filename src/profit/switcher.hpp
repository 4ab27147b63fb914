#pragma once

#include "config/profit.hpp"
#include "profit/offer.hpp"

namespace adit::profit {

/// Chooses the coins that one card prefers. The pools' own failover does the rest: a coin whose pools are
/// down stays preferred, and the card mines the next until they are back.
class Switcher {
public:
    /// The offers must be the same coins each time. Gives a choice when there is one to record.
    std::optional<Choice> update(const Situation& situation, const config::Profit& rules);

    /// Goes back to the config's order.
    std::optional<Choice> give_up(Instant now);

    /// Best first: those still to be measured, those that beat the card's coin, and that coin. The others
    /// follow in the config's order.
    const std::vector<size_t>& preferred() const { return preferred_; }

    /// False while the card is on its way to another coin.
    bool is_settled(const Situation& situation) const;

private:
    size_t incumbent(const Situation& situation);
    bool was_ahead(size_t offer, size_t of) const;
    void prefer(const Situation& situation, std::vector<size_t> leaders);

    std::vector<size_t> preferred_;
    Instant preferred_since_;
    std::vector<size_t> leaders_ = {0};  ///< The preferred that have been measured.
    std::optional<Instant> chosen_at_;

    std::optional<size_t> visited_;       ///< Where the card is, or just was, only to be measured.
    std::optional<Instant> measured_at_;  ///< None while that goes on.
    bool owes_choice_ = false;
};

}  // namespace adit::profit
