#include "profit/listings.hpp"

#include <algorithm>
#include <array>

#include "platform/json.hpp"
#include "platform/text.hpp"

namespace adit::profit {
namespace {

constexpr double seconds_in_day = 86'400;

/// Ten times what Bitcoin's miners get.
constexpr double most_btc_for_a_chain = 5000;
/// A hundred times what the best card has ever earned for long.
constexpr double most_btc_for_a_card = 0.02;

/// The site's names that are no alias, each with its kernel.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> site_names = {
    {{"equihashzero", "equihash_192_7"}, {"karlsenhash", "karlsenhashv2"}, {"xelishash", "xelishash3"}}};

/// The site has one name for algorithms that differ only in their conventions.
bool is_site_name_of(const std::string& name, const algo::Algorithm& algorithm) {
    const auto is_it = [&](std::string_view own) { return platform::letters_and_digits(own) == name; };
    return std::ranges::count(site_names, std::pair(std::string_view(name), algorithm.kernel)) > 0 ||
           std::ranges::any_of(algo::all(), [&](const algo::Algorithm* each) {
               return each->kernel == algorithm.kernel &&
                      (is_it(each->name) || std::ranges::any_of(each->aliases, is_it));
           });
}

std::string listed_text(const nlohmann::json& entry, const char* key) {
    const auto field = entry.find(key);
    return field != entry.end() && field->is_string() ? platform::trimmed(field->get<std::string>()) : "";
}

/// The site writes some numbers as strings.
std::optional<double> listed_number(const nlohmann::json& entry, const char* key) {
    if (const auto field = entry.find(key); field != entry.end() && field->is_number())
        return field->get<double>();
    try {
        return platform::parse_number(listed_text(entry, key), -1e300, 1e300);
    } catch (const std::invalid_argument&) {
        return std::nullopt;
    }
}

double plausible(const char* field, std::optional<double> value, double least, double most) {
    if (!value) throw std::invalid_argument(formatted("its {} is missing, or no number", field));
    if (*value < least || *value > most)
        throw std::invalid_argument(formatted("its {} of {:g} is absurd", field, *value));
    return *value;
}

const Listing& listing_of(const std::vector<Listing>& listings, const Coin& coin) {
    const std::string tag = platform::lower_case(coin.tag);
    const Listing* found = nullptr;
    const Listing* namesake = nullptr;
    for (const Listing& listing : listings) {
        if (listing.tag != tag) continue;
        if (!is_site_name_of(platform::letters_and_digits(listing.algorithm), *coin.algorithm)) {
            namesake = &listing;
        } else if (std::exchange(found, &listing) != nullptr) {
            throw std::invalid_argument("it is listed twice");
        }
    }
    if (found == nullptr && namesake != nullptr) {
        throw std::invalid_argument(formatted("it is listed for \"{}\", and not for {}",
                                              platform::printable(namesake->algorithm, 30),
                                              coin.algorithm->name));
    }
    if (found == nullptr) throw std::invalid_argument("it is not listed");
    if (found->is_lagging) throw std::invalid_argument("it is stale, as the source marks it as lagging");
    return *found;
}

}  // namespace

std::vector<Listing> parse_listings(std::string_view json, double list_time) {
    if (json.size() > max_list_bytes)
        throw std::invalid_argument(formatted("it is larger than {} MB", max_list_bytes >> 20));
    const auto list = nlohmann::json::parse(json, nullptr, false);
    if (list.is_discarded()) throw std::invalid_argument("it is not JSON");
    const auto coins = list.find("coins");
    if (coins == list.end() || !coins->is_object())
        throw std::invalid_argument("it has no \"coins\", as WhatToMine's lists have");

    std::vector<Listing> listings;
    for (const nlohmann::json& entry : *coins) {
        const std::string tag = platform::lower_case(listed_text(entry, "tag"));
        if (tag.empty()) continue;
        listings.push_back({.tag = tag,
                            .algorithm = listed_text(entry, "algorithm"),
                            .currency = platform::lower_case(listed_text(entry, "exchange_rate_curr")),
                            .block_time_s = listed_number(entry, "block_time"),
                            .block_reward = listed_number(entry, "block_reward"),
                            .nethash = listed_number(entry, "nethash"),
                            .exchange_rate = listed_number(entry, "exchange_rate"),
                            .time = listed_number(entry, "timestamp").value_or(list_time),
                            .is_lagging = entry.contains("lagging") && entry["lagging"] == true});
    }
    return listings;
}

Quote coin_quote(const std::vector<Listing>& listings, const Coin& coin) {
    // Its entries are bids for hashing power, and their fields mean other things.
    if (coin.tag == "NICEHASH") throw std::invalid_argument("it is a market, and no coin");
    const Listing& listing = listing_of(listings, coin);
    if (!listing.currency.empty() && listing.currency != "btc")
        throw std::invalid_argument("it is not quoted in bitcoin");
    // Bitcoin's own entry is in dollars, whatever it says.
    const double btc = coin.tag == "BTC" ? 1 : plausible("exchange_rate", listing.exchange_rate, 1e-30, 1);
    const double reward = plausible("block_reward", listing.block_reward, 1e-30, 1e30);
    const double blocks =
        seconds_in_day / plausible("block_time", listing.block_time_s, 0.01, seconds_in_day);
    const double nethash = plausible("nethash", listing.nethash, 1, 1e30);
    const double chain_btc = btc * reward * blocks;
    if (chain_btc > most_btc_for_a_chain)
        throw std::invalid_argument(formatted("it is absurd, at {:.3g} BTC a day for all miners", chain_btc));
    return {.value = chain_btc / nethash,
            .time = listing.time,
            .most_rate = nethash * std::min(1.0, most_btc_for_a_card / chain_btc)};
}

Quote btc_quote(const std::vector<Listing>& listings) {
    const Listing& listing = listing_of(listings, {"BTC", &algo::find("bitcoin")});
    // At 1, the list gives bitcoin in bitcoin.
    return {.value = plausible("exchange_rate", listing.exchange_rate, 2, 1e15), .time = listing.time};
}

}  // namespace adit::profit
