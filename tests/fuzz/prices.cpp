// A list of prices.
#include <cmath>

#include "fuzz/fuzz.hpp"
#include "profit/listings.hpp"

using namespace adit;

void fuzz(std::string_view input) {
    try {
        const std::vector<profit::Listing> listings = profit::parse_listings(input, 0);
        const profit::Quote quote = profit::coin_quote(listings, {"ERG", &algo::find("autolykos2")});
        require(std::isfinite(quote.value) && quote.value > 0 && quote.most_rate > 0);
        require(profit::btc_quote(listings).value > 1);
    } catch (const std::invalid_argument&) {
        return;
    }
}
