#include "profit/rest_policy.hpp"

#include <utility>

namespace adit::profit {

std::optional<Choice> RestPolicy::update(const Situation& situation, const config::Profit& rules,
                                         bool is_moving) {
    if (!situation.cost_per_watt) return give_up();
    if (!situation.in_use) return std::nullopt;
    const Offer& offer = situation.offers[*situation.in_use];
    if (!offer.is_known() || !offer.pace->watts) return give_up();

    // The least stay is against the noise in quotes, and a tariff has none.
    if (std::exchange(cost_per_watt_, *situation.cost_per_watt) != *situation.cost_per_watt)
        changed_at_.reset();
    if (is_moving || (changed_at_ && situation.now - *changed_at_ < rules.stay)) return std::nullopt;

    const double cost = cost_per_watt_ * *offer.pace->watts;
    const bool loses = offer.revenue() < cost * (rests_ ? 1 + rules.margin_percent / 100 : 1);
    if (std::exchange(rests_, loses) == loses) return std::nullopt;
    changed_at_ = situation.now;
    return Choice{.kind = loses ? Choice::Kind::rest : Choice::Kind::wake,
                  .offer = *situation.in_use,
                  .earning = offer.revenue(),
                  .against = cost};
}

std::optional<Choice> RestPolicy::give_up() {
    changed_at_.reset();
    if (!std::exchange(rests_, false)) return std::nullopt;
    return Choice{.kind = Choice::Kind::wake_unjudged};
}

}  // namespace adit::profit
