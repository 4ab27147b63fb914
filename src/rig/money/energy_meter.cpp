#include "rig/money/energy_meter.hpp"

#include "platform/json.hpp"

namespace adit::rig {
namespace {

constexpr double joules_in_kwh = 3.6e6;

/// Seldom, since a rig's disk is a USB stick.
constexpr Duration energy_save_period = std::chrono::minutes(15);

/// What a card drew in a longer gap between readings is unknown.
constexpr Duration longest_metered_gap = std::chrono::seconds(10);

}  // namespace

EnergyMeter::EnergyMeter(const platform::StateFolder& state) : loop_(state.loop), file_(state, "energy") {
    file_.load([this](const std::string& text) { nlohmann::json::parse(text).at("kwh").get_to(kwh_); });
    save_timer_.start(energy_save_period, energy_save_period);
}

void EnergyMeter::take(const std::map<size_t, Card>& cards) {
    const Instant now = loop_.now();
    const Duration elapsed = std::min(now - std::exchange(taken_at_, now).value_or(now), longest_metered_gap);
    for (const auto& [index, card] : cards) {
        const std::optional<hardware::Reading>& reading = card.hardware().reading();
        if (!reading || !reading->watts) continue;
        kwh_[card.hardware().stored_key()] +=
            std::max(*reading->watts, 0.0) * to_seconds(elapsed) / joules_in_kwh;
        has_changed_ = true;
    }
}

std::optional<double> EnergyMeter::kwh_of(const Card& card) const {
    const auto known = kwh_.find(card.hardware().stored_key());
    return known != kwh_.end() ? std::optional(known->second) : std::nullopt;
}

std::optional<double> EnergyMeter::total_kwh() const {
    std::optional<double> total;
    for (const auto& [key, kwh] : kwh_) total = total.value_or(0) + kwh;
    return total;
}

void EnergyMeter::save() {
    if (std::exchange(has_changed_, false)) file_.save(platform::json_line({{"kwh", kwh_}}) + '\n');
}

}  // namespace adit::rig
