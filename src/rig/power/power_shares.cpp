#include "rig/power/power_shares.hpp"

#include <algorithm>
#include <cmath>

namespace adit::rig {

std::vector<PowerShare> share_power(double cap_w, const std::vector<PowerNeed>& needs) {
    using Verdict = PowerShare::Verdict;
    std::vector<PowerShare> shares;
    double least_w = 0;
    double wanted_w = 0;
    for (const PowerNeed& need : needs) {
        const bool fits = least_w + need.least_w <= cap_w;
        shares.push_back({need.least_w, fits ? Verdict::unconfirmed : Verdict::no_room});
        least_w += fits ? need.least_w : 0;
        wanted_w += fits ? need.wanted_w : 0;
    }

    double granted_w = 0;
    for (size_t i = 0; i < needs.size(); ++i) {
        const PowerNeed& need = needs[i];
        PowerShare& share = shares[i];
        if (share.verdict == Verdict::no_room) continue;
        share.limit_w = wanted_w <= cap_w
                            ? need.wanted_w
                            : need.least_w + std::floor((need.wanted_w - need.least_w) * (cap_w - least_w) /
                                                        (wanted_w - least_w));
        if (!need.reported_w) continue;
        // A limit that is on its way up counts already, and one on its way down still.
        const double possible_w = std::max(share.limit_w, *need.reported_w);
        if (granted_w + possible_w > cap_w) continue;
        granted_w += possible_w;
        share.verdict = Verdict::mine;
    }
    return shares;
}

}  // namespace adit::rig
