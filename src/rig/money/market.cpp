#include "rig/money/market.hpp"

#include "platform/text.hpp"

namespace adit::rig {
namespace {

constexpr double kwh_in_watt_day = 24.0 / 1000;

template <class Find>
void take_quote(profit::Price& price, Instant now, const config::Profit& rules, Find find) {
    try {
        price.take(find(), now, rules);
    } catch (const std::invalid_argument& error) {
        price.refuse(error.what());
    }
}

std::optional<double> product(std::optional<double> one, std::optional<double> other) {
    return one && other ? std::optional(*one * *other) : std::nullopt;
}

}  // namespace

Market::Market(platform::Loop& loop, const config::Config& config, IncidentLog& incidents)
    : loop_(loop), config_(config), unpriced_(loop, incidents) {
    configure();
}

void Market::configure() {
    const config::Profit& rules = config_.profit;
    if (coin_feed_.configure(rules.source, rules.refresh, config_.proxy())) entries_.clear();
    if (btc_feed_.configure(rules.source ? rules.btc_source : std::nullopt, rules.refresh, config_.proxy()))
        btc_ = {};

    const std::vector<Entry> before = std::exchange(entries_, {});
    for (const pool::Settings& pool : config_.pools) {
        const profit::Coin coin = coin_of(pool);
        if (!rules.source || coin.tag.empty() || std::ranges::count(entries_, coin, &Entry::coin) > 0)
            continue;
        const auto known = std::ranges::find(before, coin, &Entry::coin);
        entries_.push_back(known != before.end() ? *known : Entry{.coin = coin});
    }
    if (coin_feed_.listings()) take_coins();
    // A reload is how the owner vouches for a price that has jumped.
    for (Entry& entry : entries_) entry.price.trust_next();
    btc_.trust_next();
}

void Market::take_coins() {
    for (Entry& entry : entries_) {
        take_quote(entry.price, loop_.now(), config_.profit,
                   [&] { return profit::coin_quote(*coin_feed_.listings(), entry.coin); });
    }
}

void Market::take_btc() {
    take_quote(btc_, loop_.now(), config_.profit, [&] { return profit::btc_quote(*btc_feed_.listings()); });
}

void Market::review(const BestRate& best_rate) {
    const config::Profit& rules = config_.profit;
    const std::time_t time = std::time(nullptr);
    price_per_kwh_ = config::price_at(time, config_.price_per_kwh, config_.schedule);

    std::vector<std::string> problems;
    std::string names;
    const auto judge = [&](const PriceFeed& feed, const std::string& name, const std::string& problem) {
        if (problem.empty() || feed.is_awaited()) return problem.empty();
        const std::string line =
            feed.failure().empty() ? formatted("no price for {}: {}", name, problem) : feed.failure();
        if (std::ranges::count(problems, line) == 0) problems.push_back(line);
        names += name + ' ';
        return false;
    };
    for (Entry& entry : entries_) {
        std::string problem = entry.price.problem(static_cast<double>(time), rules);
        if (problem.empty() && best_rate(entry.coin.algorithm) > entry.price.latest().most_rate)
            problem = "it is absurd, as no card earns that much";
        entry.is_usable = judge(coin_feed_, entry.coin.tag, problem);
    }
    btc_price_ = rules.btc_price;
    if (rules.source && rules.btc_source &&
        judge(btc_feed_, "BTC", btc_.problem(static_cast<double>(time), rules)))
        btc_price_ = btc_.latest().value;
    report(problems, names);
}

void Market::report(const std::vector<std::string>& problems, const std::string& names) {
    if (problems.empty()) return unpriced_.clear();
    std::string text;
    for (const std::string& problem : problems) text += (text.empty() ? "" : "; ") + problem;
    const bool lacks_first = !pay(coin_of(config_.pools.front()));
    if (config_.profit.switches)
        text += lacks_first ? "; the config's order is in force"
                            : "; no card is switched there, and the config's order holds for it";
    if (config_.profit.pauses_at_loss) text += "; no card rests without a price";
    unpriced_.set({.kind = "prices", .subject = "prices", .text = text, .topic = names});
}

const profit::Price* Market::usable_price(const profit::Coin& coin) const {
    const auto entry = std::ranges::find(entries_, coin, &Entry::coin);
    return entry != entries_.end() && entry->is_usable ? &entry->price : nullptr;
}

std::optional<double> Market::pay(const profit::Coin& coin) const {
    const profit::Price* price = usable_price(coin);
    if (price == nullptr) return std::nullopt;
    return config_.profit.has_currency() ? product(price->mean(), btc_price_) : price->mean();
}

std::optional<double> Market::cost_per_watt() const {
    return btc_price_ ? product(price_per_kwh_, kwh_in_watt_day) : std::nullopt;
}

MoneySnapshot Market::money(const DeviceSnapshot& card, const pool::Settings* pool) const {
    const config::Profit& rules = config_.profit;
    MoneySnapshot money;
    if (const profit::Price* price = pool != nullptr ? usable_price(coin_of(*pool)) : nullptr) {
        money.revenue_btc_per_day = card.rate * price->latest().value;
    } else if (rules.source && pool == nullptr) {
        money.revenue_btc_per_day = 0;
    }
    money.revenue_per_day = product(money.revenue_btc_per_day, btc_price_);
    // A cost in one currency beside a revenue in another would invite a wrong subtraction.
    if (!rules.source || rules.has_currency())
        money.cost_per_day = product(card.watts, product(price_per_kwh_, kwh_in_watt_day));
    if (money.revenue_per_day && money.cost_per_day)
        money.profit_per_day = *money.revenue_per_day - *money.cost_per_day;
    return money;
}

std::vector<std::string> Market::notes() const {
    std::vector<std::string> lines;
    for (const PriceFeed* feed : {&coin_feed_, &btc_feed_}) {
        if (feed->failure().empty() || (unpriced_.is_set() && !feed->is_awaited())) continue;
        lines.push_back(
            formatted("prices: {}; {}", feed->failure(),
                      feed->listings() ? "the last ones hold until they are stale" : "trying again"));
    }
    return lines;
}

}  // namespace adit::rig
