#pragma once

#include "config/url.hpp"
#include "platform/time.hpp"

namespace adit::config {

/// Where a list of prices is read from.
struct PriceSource {
    std::optional<WebUrl> url;
    std::string path;  ///< Where it is no URL.

    const std::string& shown() const { return url ? url->shown : path; }
    bool operator==(const PriceSource&) const = default;
};

/// `[profit]`. Money is in the owner's currency, that of `price_per_kwh`.
struct Profit {
    std::optional<PriceSource> source;
    std::optional<double> btc_price;
    std::optional<PriceSource> btc_source;  ///< In place of `btc_price`.
    Duration refresh = std::chrono::minutes(5);
    Duration max_age = std::chrono::hours(2);

    bool switches = false;
    bool pauses_at_loss = false;
    double margin_percent = 2;
    Duration stay = std::chrono::minutes(30);
    Duration measure = std::chrono::minutes(1);

    bool has_currency() const { return btc_price || btc_source; }
    bool operator==(const Profit&) const = default;
};

}  // namespace adit::config
