#pragma once

#include "rig/snapshot.hpp"

namespace adit::rig {

/// A heading and a line for each card.
std::vector<std::string> card_table(const Snapshot& snapshot);
void log_card_table(const Snapshot& snapshot);

/// A heading, a line for each card, and one for the rig. Nothing without prices.
std::vector<std::string> money_table(const Snapshot& snapshot);

// For the cells of tables. Each is empty for what is unknown.

std::string reading_text(std::optional<double> value, const char* unit);
/// With two decimals, and more for a small amount.
std::string amount_text(std::optional<double> amount);
/// In the owner's currency, or else in BTC.
std::string revenue_text(const MoneySnapshot& money);

}  // namespace adit::rig
