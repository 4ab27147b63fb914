// What the policies are told of one card, and what they answer. Money is for a day, in any one unit.
#pragma once

#include <vector>

#include "profit/pace.hpp"

namespace adit::profit {

/// One of the card's coins.
struct Offer {
    std::optional<double> pay;  ///< For one hash a second. None without a usable price.
    std::optional<Pace> pace;

    bool awaits_measuring() const { return pay && !pace; }
    bool is_known() const { return pay && pace && pace->rate > 0; }
    /// Only if it is known.
    double revenue() const { return *pay * pace->rate; }
};

struct Situation {
    Instant now;
    std::vector<Offer> offers;     ///< In the config's order.
    std::optional<size_t> in_use;  ///< The one that the card's job is from.
    std::optional<double> cost_per_watt;
};

struct Choice {
    enum class Kind {
        measure,
        best,
        config_order,
        rest,
        wake,
        wake_unjudged  ///< A loss can no longer be told.
    };

    Kind kind = Kind::best;
    size_t offer = 0;
    std::optional<double> earning;  ///< Its profit, or for `rest` and `wake` its revenue.
    std::optional<size_t> other;    ///< What it was weighed against.
    std::optional<double> against;  ///< The other's profit, or for `rest` and `wake` the cost.
};

}  // namespace adit::profit
