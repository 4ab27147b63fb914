#pragma once

#include <map>

#include "platform/state_file.hpp"
#include "rig/card.hpp"

namespace adit::rig {

/// Counts the kWh that the cards draw, across restarts.
class EnergyMeter {
public:
    explicit EnergyMeter(const platform::StateFolder& state);
    EnergyMeter(const EnergyMeter&) = delete;
    EnergyMeter& operator=(const EnergyMeter&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): numbers by name always make JSON
    ~EnergyMeter() { save(); }

    /// After each round of readings.
    void take(const std::map<size_t, Card>& cards);

    // None until a card has reported its watts.

    std::optional<double> kwh_of(const Card& card) const;
    /// With the cards that have left the rig.
    std::optional<double> total_kwh() const;

private:
    void save();

    platform::Loop& loop_;
    platform::StateFile file_;
    std::map<std::string, double> kwh_;  ///< By the card's stored key.
    std::optional<Instant> taken_at_;
    bool has_changed_ = false;
    platform::Timer save_timer_{loop_, [this] { save(); }};
};

}  // namespace adit::rig
