#pragma once

#include "config/config.hpp"
#include "profit/price.hpp"
#include "rig/incidents/condition.hpp"
#include "rig/money/price_feed.hpp"
#include "rig/snapshot.hpp"

namespace adit::rig {

inline profit::Coin coin_of(const pool::Settings& pool) {
    return {pool.coin, pool.algorithm};
}

/// The prices of the config's coins, of BTC and of power, and the report of those that cannot be used.
class Market {
public:
    /// The most that a card of the rig is known to do with an algorithm.
    using BestRate = std::function<double(const algo::Algorithm*)>;

    /// `config` may change while it lives; call `configure` then.
    Market(platform::Loop& loop, const config::Config& config, IncidentLog& incidents);

    void configure();

    /// Finds out which prices hold at this moment. The other members go by that.
    void review(const BestRate& best_rate);

    /// A day's revenue for one hash a second, by the mean of the last quotes. It is in the owner's currency
    /// if the config has a price for BTC, and else in BTC.
    std::optional<double> pay(const profit::Coin& coin) const;

    /// For a day. None unless it can be set against `pay`.
    std::optional<double> cost_per_watt() const;

    std::optional<double> price_per_kwh() const { return price_per_kwh_; }

    /// By the last quotes. The pool is null while the card has no job.
    MoneySnapshot money(const DeviceSnapshot& card, const pool::Settings* pool) const;

    /// Of a source that cannot be read while its last prices still hold.
    std::vector<std::string> notes() const;

private:
    struct Entry {
        profit::Coin coin;
        profit::Price price;
        bool is_usable = false;
    };

    void take_coins();
    void take_btc();
    const profit::Price* usable_price(const profit::Coin& coin) const;
    void report(const std::vector<std::string>& problems, const std::string& names);

    platform::Loop& loop_;
    const config::Config& config_;
    std::vector<Entry> entries_;
    profit::Price btc_;
    std::optional<double> btc_price_;
    std::optional<double> price_per_kwh_;
    Condition unpriced_;
    PriceFeed coin_feed_{loop_, [this] { take_coins(); }};
    PriceFeed btc_feed_{loop_, [this] { take_btc(); }};
};

}  // namespace adit::rig
