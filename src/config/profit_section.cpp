#include "config/profit_section.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

/// From a coin's price in gold to its price in rials.
constexpr double least_btc_price = 1;
constexpr double most_btc_price = 1e15;

PriceSource parse_price_source(const std::string& text, const std::string& folder) {
    if (text.find("://") != std::string::npos) return {.url = parse_web_url(text)};
    if (text.empty()) throw std::invalid_argument("is empty; give a URL or a file, or leave the key out");
    if (text.starts_with('~'))
        throw std::invalid_argument("write the home folder out in full, in place of ~");
    if (text.find('?') != std::string::npos || platform::lower_case(text).starts_with("whattomine.com/"))
        throw std::invalid_argument("looks like a URL; start it with https://");
    return {.path = std::filesystem::absolute(std::filesystem::path(folder) / text)};
}

void read_btc_price(const Section& section, const std::string& folder, Profit& profit) {
    if (!section.is_text("btc_price")) {
        profit.btc_price = section.number("btc_price", least_btc_price, most_btc_price);
        return;
    }
    profit.btc_source = section.parsed("btc_price", [&](const std::string& text) {
        if (!text.empty() && text.find_first_not_of("0123456789.,' $\u20ac") == std::string::npos)
            throw std::invalid_argument("write the number without quotes and separators, as in 84000");
        return parse_price_source(text, folder);
    });
}

void warn_of_profit_keys(const Section& section, Config& config) {
    const Profit& profit = config.profit;
    const auto warn = [&](const char* key, const std::string& text) {
        config.warnings.push_back(section.place(key) + ": " + text);
    };
    if (!profit.source) {
        for (const auto& [key, is_set] : {std::pair{"btc_price", profit.has_currency()},
                                          {"switch", profit.switches},
                                          {"pause_at_loss", profit.pauses_at_loss}}) {
            if (is_set) warn(key, "has no effect without profit.source");
        }
        return;
    }
    const bool has_price =
        config.price_per_kwh || std::ranges::any_of(config.schedule, [](const auto& entry) {
            return entry.price_per_kwh.has_value();
        });
    if (profit.pauses_at_loss && !profit.has_currency())
        warn("pause_at_loss", "has no effect without profit.btc_price");
    if (profit.pauses_at_loss && !has_price)
        warn("pause_at_loss", "has no effect without power.price_per_kwh");
    for (const pool::Settings& pool : config.pools) {
        if (pool.coin.empty())
            warn("source",
                 formatted("has no price for {}; give that pool its coin's tag, as in coin = \"RVN\"",
                           pool.label()));
    }
}

}  // namespace

void read_profit(const Section& file, const std::string& folder, Config& config) {
    const Section section =
        file.section("profit", {"source", "btc_price", "refresh_s", "max_age_s", "switch", "pause_at_loss",
                                "margin_percent", "stay_s", "measure_s"});
    Profit& profit = config.profit;
    profit.source =
        section.parsed("source", [&](const std::string& text) { return parse_price_source(text, folder); });
    read_btc_price(section, folder, profit);
    profit.refresh = section.seconds("refresh_s").value_or(profit.refresh);
    profit.max_age = section.seconds("max_age_s").value_or(profit.max_age);
    if (profit.refresh >= profit.max_age)
        section.fail(section.has("refresh_s") ? "refresh_s" : "max_age_s",
                     "refresh_s must be less than max_age_s, or the prices would go stale in between");
    profit.switches = section.boolean("switch").value_or(profit.switches);
    profit.pauses_at_loss = section.boolean("pause_at_loss").value_or(profit.pauses_at_loss);
    profit.margin_percent = section.number("margin_percent", 0, 100).value_or(profit.margin_percent);
    profit.stay = section.seconds("stay_s").value_or(profit.stay);
    profit.measure = section.seconds("measure_s").value_or(profit.measure);
    warn_of_profit_keys(section, config);
}

nlohmann::ordered_json profit_json(const Profit& profit) {
    nlohmann::ordered_json json = {{"source", profit.source ? profit.source->shown() : ""}};
    if (profit.btc_price) json["btc_price"] = *profit.btc_price;
    if (profit.btc_source) json["btc_price"] = profit.btc_source->shown();
    json.update({{"refresh_s", to_seconds(profit.refresh)},
                 {"max_age_s", to_seconds(profit.max_age)},
                 {"switch", profit.switches},
                 {"pause_at_loss", profit.pauses_at_loss},
                 {"margin_percent", profit.margin_percent},
                 {"stay_s", to_seconds(profit.stay)},
                 {"measure_s", to_seconds(profit.measure)}});
    return json;
}

}  // namespace adit::config
