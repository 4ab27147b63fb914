#include "rig/money/choice_text.hpp"

#include <algorithm>
#include <cmath>

#include "platform/format.hpp"

namespace adit::rig {
namespace {

/// With three digits at least, and no exponent.
std::string earning_text(double amount, bool is_in_btc) {
    const double digits_before_point = amount == 0 ? 1 : std::floor(std::log10(std::abs(amount))) + 1;
    const int decimals = static_cast<int>(std::clamp(3 - digits_before_point, 2.0, 12.0));
    return formatted("{:.{}f}{}", amount, decimals, is_in_btc ? " BTC" : "");
}

}  // namespace

std::string choice_text(const profit::Choice& choice, const ChoiceNames& names) {
    using Kind = profit::Choice::Kind;
    const std::string earning = earning_text(choice.earning.value_or(0), names.is_in_btc);
    const std::string against = earning_text(choice.against.value_or(0), names.is_in_btc);
    switch (choice.kind) {
        case Kind::measure: return formatted("measuring {}, to learn what it pays", names.offer);
        case Kind::config_order: return "back on the config's order, as " + names.cause;
        case Kind::wake_unjudged: return "no longer resting, as " + names.cause;
        case Kind::rest:
            return formatted("resting, as {} would earn {} a day for {} of power", names.offer, earning,
                             against);
        case Kind::wake:
            return formatted("no longer resting, as {} earns {} a day for {} of power", names.offer, earning,
                             against);
        case Kind::best: break;
    }
    if (!choice.earning) return formatted("kept {}, as no coin has both a price and a rate", names.offer);
    const std::string lead = formatted("chose {}, which pays {} a day", names.offer, earning);
    if (!choice.other) return lead + ", as no other coin has both a price and a rate";
    if (!choice.against) return formatted("{}, as {} has no price or gives no rate", lead, names.other);
    return formatted("{} against {} for {}{}", lead, against, names.other,
                     choice.against > choice.earning ? ": too little for a move" : "");
}

}  // namespace adit::rig
