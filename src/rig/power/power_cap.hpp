#pragma once

#include <map>

#include "rig/card.hpp"

namespace adit::rig {

/// Holds the cards to the schedule, and to the rig's cap in watts.
class PowerCap {
public:
    /// Cheap, and changes nothing while the time, the config and the readings ask for the same.
    void update(const config::Config& config, std::map<size_t, Card>& cards);

    bool pauses() const { return allowance_.schedule == config::Allowance::Schedule::pause; }
    PowerSnapshot snapshot() const;

private:
    config::Allowance allowance_;
};

}  // namespace adit::rig
