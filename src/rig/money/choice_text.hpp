#pragma once

#include <string>

#include "profit/offer.hpp"

namespace adit::rig {

/// The words that a choice is told in.
struct ChoiceNames {
    std::string offer;  ///< Such as "ERG at pool main".
    std::string other;
    std::string cause;  ///< Of a return to the config's order, or to mining whatever it earns.
    bool is_in_btc = false;
};

/// Such as "chose ERG at pool main, which pays 1.20 a day against 1.05 for RVN at pool spare".
std::string choice_text(const profit::Choice& choice, const ChoiceNames& names);

}  // namespace adit::rig
