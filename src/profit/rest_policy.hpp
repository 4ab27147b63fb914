#pragma once

#include "config/profit.hpp"
#include "profit/offer.hpp"

namespace adit::profit {

/// Rests a card whose coin earns less than its power costs. It never does so on a guess.
class RestPolicy {
public:
    /// A card that `is_moving` to another coin is not judged by the one that it is leaving.
    std::optional<Choice> update(const Situation& situation, const config::Profit& rules, bool is_moving);

    /// Has the card mine, whatever it earns.
    std::optional<Choice> give_up();

    bool rests() const { return rests_; }

private:
    bool rests_ = false;
    std::optional<Instant> changed_at_;
    double cost_per_watt_ = 0;
};

}  // namespace adit::profit
