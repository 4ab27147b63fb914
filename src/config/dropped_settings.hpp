#pragma once

#include "config/section.hpp"

namespace adit::config {

/// The cards' settings that `before` has and `after` does not, such as "fan_percent = 70 for card 2". Another
/// value does not count. `cards` are the rig's, as far as they are known; other cards are told apart by how
/// `match` names them. Throws `Error`.
std::vector<std::string> dropped_settings(const Section& before, const Section& after,
                                          std::span<const CardIdentity> cards);

}  // namespace adit::config
