#pragma once

#include <optional>
#include <vector>

namespace adit::rig {

/// A card's power limits.
struct PowerNeed {
    double least_w = 0;
    double wanted_w = 0;               ///< What it would have without a cap.
    std::optional<double> reported_w;  ///< What the driver says that it has now.
};

struct PowerShare {
    enum class Verdict {
        mine,
        no_room,     ///< Not even at its least.
        unconfirmed  ///< There would be room, if the driver were known to keep the cards to their shares.
    };

    double limit_w = 0;
    Verdict verdict = Verdict::unconfirmed;
};

/// Each card gets the same fraction of the way from its least to what it wants. Where even the least is too
/// much, later cards are left out. The limits of those that may mine, as given and as reported, stay within
/// the cap.
std::vector<PowerShare> share_power(double cap_w, const std::vector<PowerNeed>& needs);

}  // namespace adit::rig
