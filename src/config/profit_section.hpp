#pragma once

#include <nlohmann/json_fwd.hpp>

#include "config/section.hpp"

namespace adit::config {

/// After the pools and the power sections. A relative path starts from `folder`.
void read_profit(const Section& file, const std::string& folder, Config& config);

/// With secrets hidden.
nlohmann::ordered_json profit_json(const Profit& profit);

}  // namespace adit::config
