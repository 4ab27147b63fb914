#include "cli/fleet_report.hpp"

#include <map>
#include <set>
#include <span>

#include "platform/json.hpp"
#include "platform/table.hpp"
#include "platform/text.hpp"
#include "rig/card_table.hpp"

namespace adit::cli {
namespace {

/// Of one rig, or of all.
struct FleetSums {
    size_t cards = 0;  ///< With those that are missing.
    size_t cards_mining = 0;
    std::map<std::pair<std::string, std::string>, double> rates;  ///< By algorithm and unit.
    std::optional<double> temp_c;                                 ///< Of the hottest card.
    std::optional<double> watts;
    rig::MoneySnapshot money;
    bool has_revenue_in_btc_alone = false;

    void add(const rig::Snapshot& status) {
        cards += status.devices.size() + status.missing_cards;
        for (const rig::DeviceSnapshot& card : status.devices) {
            cards_mining += card.state == "mining" ? 1 : 0;
            if (!card.algo.empty()) rates[{card.algo, card.unit}] += card.rate;
            temp_c = std::max(temp_c, card.temp_c);
        }
        const auto sum = [](std::optional<double>& total, std::optional<double> part) {
            if (part) total = total.value_or(0) + *part;
        };
        sum(watts, status.watts);
        sum(money.revenue_btc_per_day, status.money.revenue_btc_per_day);
        sum(money.revenue_per_day, status.money.revenue_per_day);
        sum(money.cost_per_day, status.money.cost_per_day);
        sum(money.profit_per_day, status.money.profit_per_day);
        // Else the total would leave out a rig that shows a revenue.
        has_revenue_in_btc_alone |= status.money.revenue_btc_per_day && !status.money.revenue_per_day;
        if (has_revenue_in_btc_alone) money.revenue_per_day.reset();
    }
};

FleetSums sums_of(std::span<const RigAnswer> rigs) {
    FleetSums sums;
    for (const RigAnswer& rig : rigs) {
        if (rig.status) sums.add(*rig.status);
    }
    return sums;
}

std::vector<std::string> problems_of(const rig::Snapshot& status) {
    const std::set<std::string> notes(status.notes.begin(), status.notes.end());
    std::vector<std::string> problems = status.notices;
    std::erase_if(problems, [&](const std::string& notice) { return notes.contains(notice); });
    return problems;
}

/// A rig's words must not push the others' lines apart.
std::string short_word(const std::string& text) {
    return platform::printable(text, 24);
}

std::string fleet_rates_text(const FleetSums& sums, size_t limit) {
    std::string text;
    for (const auto& [kind, rate] : sums.rates) {
        text += formatted("{}{} {}", text.empty() ? "" : ", ", short_word(kind.first),
                          platform::rate_text(rate, short_word(kind.second)));
    }
    return platform::printable(text, limit);
}

std::string problem_text(const RigAnswer& rig) {
    if (!rig.status) return platform::printable(rig.error, 100);
    const std::vector<std::string> problems = problems_of(*rig.status);
    if (problems.empty()) return "";
    return platform::printable(problems.front(), 100) +
           (problems.size() > 1 ? formatted(" (and {} more)", problems.size() - 1) : "");
}

nlohmann::json sums_json(const FleetSums& sums) {
    nlohmann::json rates = nlohmann::json::array();
    for (const auto& [kind, rate] : sums.rates)
        rates.push_back({{"algo", kind.first}, {"rate", rate}, {"unit", kind.second}});
    return {{"cards", sums.cards},
            {"cards_mining", sums.cards_mining},
            {"rates", rates},
            {"temp_c", sums.temp_c},
            {"watts", sums.watts},
            {"money",
             {{"revenue_btc_per_day", sums.money.revenue_btc_per_day},
              {"revenue_per_day", sums.money.revenue_per_day},
              {"cost_per_day", sums.money.cost_per_day},
              {"profit_per_day", sums.money.profit_per_day}}}};
}

nlohmann::json rig_json(const RigAnswer& rig) {
    nlohmann::json fields = {
        {"address", rig.address}, {"answered", rig.status.has_value()}, {"ok", rig.is_well()}};
    if (!rig.status) {
        fields["error"] = rig.error;
        return fields;
    }
    fields.update({{"rig", rig.status->rig},
                   {"version", rig.status->version},
                   {"state", rig.status->state},
                   {"uptime_s", rig.status->uptime_s},
                   {"accepted", rig.status->accepted},
                   {"rejected", rig.status->rejected},
                   {"problems", problems_of(*rig.status)}});
    fields.update(sums_json(sums_of({&rig, 1})));
    return fields;
}

size_t count_answered(const std::vector<RigAnswer>& rigs) {
    return std::ranges::count_if(rigs, [](const RigAnswer& rig) { return rig.status.has_value(); });
}

}  // namespace

bool RigAnswer::is_well() const {
    return status && rig::is_healthy(*status) && problems_of(*status).empty();
}

std::vector<std::string> fleet_table(const std::vector<RigAnswer>& rigs) {
    constexpr auto left = platform::Table::Align::left;
    platform::Table table({{"address", left},
                           {"rig", left},
                           {"state", left},
                           {"cards"},
                           {"rate", left},
                           {"hottest"},
                           {"power"},
                           {"revenue/day"},
                           {"cost/day"},
                           {"profit/day"},
                           {"problem", left}});
    const auto add_row = [&](std::vector<std::string> row, const FleetSums& sums, const std::string& rates,
                             const std::string& problem) {
        row.insert(row.end(), {sums.cards > 0 ? formatted("{}/{}", sums.cards_mining, sums.cards) : "", rates,
                               rig::reading_text(sums.temp_c, " C"), rig::reading_text(sums.watts, " W"),
                               rig::revenue_text(sums.money), rig::amount_text(sums.money.cost_per_day),
                               rig::amount_text(sums.money.profit_per_day), problem});
        table.add_row(std::move(row));
    };
    for (const RigAnswer& rig : rigs) {
        const FleetSums sums = sums_of({&rig, 1});
        add_row({platform::printable(rig.address, 100), rig.status ? short_word(rig.status->rig) : "",
                 rig.status ? short_word(rig.status->state) : "NO ANSWER"},
                sums, fleet_rates_text(sums, 100), problem_text(rig));
    }
    const FleetSums total = sums_of(rigs);
    add_row({"total", "", formatted("{} of {} up", count_answered(rigs), rigs.size())}, total,
            fleet_rates_text(total, 200), "");

    std::vector<std::string> lines = table.lines();
    for (size_t i = 0; i < rigs.size(); ++i) {
        if (!rigs[i].is_well()) lines[1 + i].front() = '!';
    }
    return lines;
}

std::string fleet_json(const std::vector<RigAnswer>& rigs) {
    nlohmann::json each = nlohmann::json::array();
    for (const RigAnswer& rig : rigs) each.push_back(rig_json(rig));
    nlohmann::json total = sums_json(sums_of(rigs));
    total.update({{"rigs", rigs.size()},
                  {"answered", count_answered(rigs)},
                  {"ok", std::ranges::count_if(rigs, &RigAnswer::is_well)}});
    return platform::json_line({{"rigs", each}, {"total", total}});
}

}  // namespace adit::cli
