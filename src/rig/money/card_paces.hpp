#pragma once

#include "profit/pace.hpp"
#include "rig/card.hpp"

namespace adit::rig {

/// What one card has been measured to do with each algorithm that it has mined.
class CardPaces {
public:
    /// All that a pace depends on, besides the card.
    struct Conditions {
        const algo::Algorithm* algorithm = nullptr;
        hardware::Controls controls;
        std::optional<double> cap_w;

        bool operator==(const Conditions&) const = default;
    };

    /// Follows the card, under the rig's present cap.
    void tick(const Card& card, std::optional<double> cap_w, Instant now, Duration elapsed, Duration window);

    /// None if it has to be measured.
    std::optional<profit::Pace> of(const Card& card, const algo::Algorithm* algorithm) const;

    /// Under any conditions. 0 if there is none.
    double best_rate(const algo::Algorithm* algorithm) const;

private:
    struct Measured {
        Conditions conditions;
        profit::Pace pace;
        Instant at;
    };

    Conditions conditions_for(const Card& card, const algo::Algorithm* algorithm) const;
    void keep(profit::Pace pace, Instant now);

    std::optional<double> cap_w_;
    Conditions conditions_;  ///< Of the meter.
    profit::PaceMeter meter_;
    bool was_disabled_ = false;
    std::vector<Measured> measured_;
};

}  // namespace adit::rig
