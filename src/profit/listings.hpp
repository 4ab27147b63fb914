// Lists of prices in the form of WhatToMine's coins.json and asic.json.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algo/algorithm.hpp"

namespace adit::profit {

inline constexpr size_t max_list_bytes = size_t{1} << 20;

/// Tags are not unique, so a coin is known by both.
struct Coin {
    std::string tag;  ///< In capitals. Empty for a pool that names none.
    const algo::Algorithm* algorithm = nullptr;

    bool operator==(const Coin&) const = default;
};

/// One entry of a list. A field that is absent or of the wrong type is empty.
struct Listing {
    std::string tag;
    std::string algorithm;
    std::string currency;
    std::optional<double> block_time_s;
    std::optional<double> block_reward;
    std::optional<double> nethash;
    std::optional<double> exchange_rate;
    double time = 0;  ///< In seconds since 1970.
    bool is_lagging = false;
};

/// An entry with no time of its own gets `list_time`. Throws std::invalid_argument.
std::vector<Listing> parse_listings(std::string_view json, double list_time);

struct Quote {
    double value = 0;
    double time = 0;
    double most_rate = 0;  ///< Of one card. Beyond it the quote cannot be true.
};

// These throw std::invalid_argument, whose text says what is wrong with the price.

/// Bitcoin a day, for one hash a second.
Quote coin_quote(const std::vector<Listing>& listings, const Coin& coin);

/// What the list gives for a bitcoin. WhatToMine's own is in US dollars.
Quote btc_quote(const std::vector<Listing>& listings);

}  // namespace adit::profit
