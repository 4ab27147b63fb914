#include "rig/power/power_cap.hpp"

namespace adit::rig {
namespace {

constexpr const char* unknown_limit = "its power limit cannot be read";

const char* hold_for(PowerShare::Verdict verdict) {
    switch (verdict) {
        case PowerShare::Verdict::mine: break;
        case PowerShare::Verdict::no_room: return "there is no room for it even at its lowest power limit";
        case PowerShare::Verdict::unconfirmed: return "the driver has not confirmed the cards' power limits";
    }
    return "";
}

std::string allowance_text(const config::Allowance& allowance) {
    using Schedule = config::Allowance::Schedule;
    if (allowance.schedule == Schedule::pause) return "paused by the schedule";
    if (!allowance.cap_w) return "no pause and no cap";
    return formatted("capped at {:g} W{}", *allowance.cap_w,
                     allowance.schedule == Schedule::cap ? " by the schedule" : "");
}

void share_out(double cap_w, std::map<size_t, Card>& cards) {
    std::vector<Card*> sharing;
    std::vector<PowerNeed> needs;
    for (auto& [index, card] : cards) {
        const std::optional<PowerNeed> need = card.hardware().power_need();
        if (!need) {
            card.set_power_share(std::nullopt, unknown_limit);
        } else if (card.is_disabled()) {
            card.set_power_share(need->least_w, "it is disabled");
        } else {
            // A card that is being tuned is served first, as it can do with no less.
            const auto place = card.is_experimenting() ? 0 : std::ssize(sharing);
            sharing.insert(sharing.begin() + place, &card);
            needs.insert(needs.begin() + place, *need);
        }
    }
    const std::vector<PowerShare> shares = share_power(cap_w, needs);
    for (size_t i = 0; i < shares.size(); ++i)
        sharing[i]->set_power_share(shares[i].limit_w,
                                    needs[i].reported_w ? hold_for(shares[i].verdict) : unknown_limit);
}

}  // namespace

void PowerCap::update(const config::Config& config, std::map<size_t, Card>& cards) {
    const config::Allowance allowance =
        config::allowance_at(std::time(nullptr), config.cap_w, config.schedule);
    if (std::exchange(allowance_, allowance) != allowance) log::info("power: {}", allowance_text(allowance));
    if (allowance.cap_w) return share_out(*allowance.cap_w, cards);
    for (auto& [index, card] : cards) card.set_power_share(std::nullopt, "");
}

PowerSnapshot PowerCap::snapshot() const {
    constexpr std::array names{"none", "cap", "pause"};
    return {names.at(static_cast<size_t>(allowance_.schedule)), allowance_.cap_w};
}

}  // namespace adit::rig
