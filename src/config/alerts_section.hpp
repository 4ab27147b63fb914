#pragma once

#include <nlohmann/json_fwd.hpp>

#include "config/section.hpp"

namespace adit::config {

void read_alerts(const Section& file, Config& config);

/// With secrets hidden.
nlohmann::ordered_json alerts_json(const Alerts& alerts);

}  // namespace adit::config
