#include "profit/price.hpp"

#include <cmath>
#include <utility>

#include "platform/text.hpp"

namespace adit::profit {
namespace {

/// Past this factor a quote is news rather than noise, and the mean starts again from it.
constexpr double news_factor = 1.2;
/// Past this one it is taken for the source's fault, until the last good quote would have gone stale.
constexpr double absurd_factor = 10;

constexpr double most_seconds_ahead = 3600;

}  // namespace

void Price::take(const Quote& quote, Instant now, const config::Profit& rules) {
    const double factor = mean_ > 0 ? std::max(quote.value / mean_, mean_ / quote.value) : HUGE_VAL;
    if (!std::exchange(trusts_next_, false) && factor > absurd_factor && now - taken_at_ < rules.max_age) {
        return refuse(formatted("it is absurd, having {} by a factor of {:.3g} at once",
                                quote.value > mean_ ? "risen" : "fallen", factor));
    }
    const double kept =
        factor > news_factor ? 0 : std::exp(-to_seconds(now - taken_at_) / to_seconds(rules.stay));
    mean_ = kept * mean_ + (1 - kept) * quote.value;
    latest_ = quote;
    taken_at_ = now;
    refusal_.clear();
}

std::string Price::problem(double time, const config::Profit& rules) const {
    if (!refusal_.empty()) return refusal_;
    if (time - latest_.time > to_seconds(rules.max_age))
        return "it is stale, being older than " + platform::duration_text(rules.max_age);
    if (latest_.time - time > most_seconds_ahead) return "its time is in the future; check this rig's clock";
    return "";
}

}  // namespace adit::profit
