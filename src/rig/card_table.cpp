#include "rig/card_table.hpp"

#include <algorithm>
#include <cmath>

#include "platform/log.hpp"
#include "platform/table.hpp"
#include "platform/text.hpp"

namespace adit::rig {
namespace {

constexpr auto words_column = platform::Table::Align::left;

/// Without the vendor's words, which are the same on every row.
std::string model_name(std::string_view name) {
    for (const std::string_view words : {"NVIDIA ", "GeForce ", "AMD ", "Intel(R) "}) {
        if (name.starts_with(words)) name.remove_prefix(words.size());
    }
    return std::string(name);
}

std::string clocks_text(const DeviceSnapshot& card) {
    if (!card.core_clock_mhz && !card.memory_clock_mhz) return "";
    const auto clock = [](std::optional<int> mhz) { return mhz ? std::to_string(*mhz) : "-"; };
    return clock(card.core_clock_mhz) + '/' + clock(card.memory_clock_mhz);
}

std::string temperatures_text(const DeviceSnapshot& card) {
    std::string core = reading_text(card.temp_c, " C");
    if (!card.memory_temp_c) return core;
    return core + (core.empty() ? "" : ", ") + "memory " + reading_text(card.memory_temp_c, " C");
}

std::string efficiency_text(const DeviceSnapshot& card) {
    if (!card.efficiency) return "";
    return platform::rate_text(*card.efficiency, card.unit.substr(0, card.unit.find('/')) + "/J");
}

}  // namespace

std::string reading_text(std::optional<double> value, const char* unit) {
    return value ? formatted("{:.0f}{}", *value, unit) : "";
}

std::string amount_text(std::optional<double> amount) {
    if (!amount) return "";
    const double decimals = *amount == 0 ? 2 : 1 - std::floor(std::log10(std::abs(*amount)));
    return formatted("{:.{}f}", *amount, static_cast<int>(std::clamp(decimals, 2.0, 8.0)));
}

std::string revenue_text(const MoneySnapshot& money) {
    if (money.revenue_per_day || !money.revenue_btc_per_day) return amount_text(money.revenue_per_day);
    return formatted("{:.8f} BTC", *money.revenue_btc_per_day);
}

std::vector<std::string> card_table(const Snapshot& snapshot) {
    platform::Table table({{"#"},
                           {"card", words_column},
                           {"state", words_column},
                           {"algo", words_column},
                           {"rate"},
                           {"accepted"},
                           {"rejected"},
                           {"wrong"},
                           {"core/mem MHz"},
                           {"temp"},
                           {"fan"},
                           {"power"},
                           {"efficiency"}});
    for (const DeviceSnapshot& card : snapshot.devices) {
        table.add_row(
            {std::to_string(card.index), model_name(card.name), card.state, card.algo,
             platform::rate_text(card.rate, card.unit), std::to_string(card.accepted),
             std::to_string(card.rejected), std::to_string(card.wrong), clocks_text(card),
             temperatures_text(card),
             card.fan_percent ? reading_text(card.fan_percent, "%") : reading_text(card.fan_rpm, " rpm"),
             reading_text(card.watts, " W"), efficiency_text(card)});
    }
    return snapshot.devices.empty() ? std::vector<std::string>() : table.lines();
}

void log_card_table(const Snapshot& snapshot) {
    for (const std::string& line : card_table(snapshot)) log::info("{}", line);
}

std::vector<std::string> money_table(const Snapshot& snapshot) {
    if (revenue_text(snapshot.money).empty() && !snapshot.money.cost_per_day) return {};
    platform::Table table({{"#"},
                           {"pool", words_column},
                           {"revenue/day"},
                           {"cost/day"},
                           {"profit/day"},
                           {"kWh"},
                           {"last choice", words_column}});
    const auto add_row = [&](const std::string& label, const std::string& pool, const auto& subject,
                             const std::string& choice) {
        table.add_row({label, pool, revenue_text(subject.money), amount_text(subject.money.cost_per_day),
                       amount_text(subject.money.profit_per_day),
                       subject.energy_kwh ? formatted("{:.2f}", *subject.energy_kwh) : "", choice});
    };
    for (const DeviceSnapshot& card : snapshot.devices)
        add_row(std::to_string(card.index), card.pool, card, card.choice);
    add_row("rig", "", snapshot, "");
    return table.lines();
}

}  // namespace adit::rig
