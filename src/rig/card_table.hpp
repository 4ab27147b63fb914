#pragma once

#include "rig/snapshot.hpp"

namespace adit::rig {

/// A heading and a line for each card.
std::vector<std::string> card_table(const Snapshot& snapshot);
void log_card_table(const Snapshot& snapshot);

}  // namespace adit::rig
