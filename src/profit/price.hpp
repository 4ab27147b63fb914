#pragma once

#include "config/profit.hpp"
#include "profit/listings.hpp"

namespace adit::profit {

/// One price, as its quotes come and age.
class Price {
public:
    void take(const Quote& quote, Instant now, const config::Profit& rules);
    void refuse(const std::string& why) { refusal_ = why; }

    /// The next quote is believed, however far it is from the last.
    void trust_next() { trusts_next_ = true; }

    /// Why it cannot be used at this time, in seconds since 1970. Empty if it can.
    std::string problem(double time, const config::Profit& rules) const;

    // Only where there is no problem:

    const Quote& latest() const { return latest_; }
    /// Over about the least stay, since each quote is a little off.
    double mean() const { return mean_; }

private:
    Quote latest_;
    double mean_ = 0;
    Instant taken_at_;
    bool trusts_next_ = true;
    std::string refusal_ = "it has not been read";
};

}  // namespace adit::profit
