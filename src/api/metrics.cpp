#include "api/metrics.hpp"

#include <set>

#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::api {
namespace {

using Labels = std::vector<std::pair<std::string_view, std::string>>;

/// One byte that is not UTF-8 would fail the whole scrape.
std::string label_value(std::string_view text) {
    std::string escaped;
    for (const char byte : platform::valid_utf8(text)) {
        if (byte == '\\' || byte == '"') escaped += '\\';
        escaped += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    }
    return escaped;
}

/// Takes samples in any order, and groups them by metric, as the format demands.
class Exposition {
public:
    /// For the samples that follow.
    void set_subject(Labels labels) { subject_ = std::move(labels); }

    /// A name that ends in _total is a counter's.
    void add(std::string_view name, std::string_view help, std::optional<double> value, Labels labels = {}) {
        if (!value) return;
        auto family = std::ranges::find(families_, name, &Family::name);
        if (family == families_.end()) {
            family = families_.insert(
                family, {std::string(name), formatted("# HELP adit_{0} {1}\n# TYPE adit_{0} {2}\n", name,
                                                      help, name.ends_with("_total") ? "counter" : "gauge")});
        }
        labels.insert(labels.begin(), subject_.begin(), subject_.end());
        std::string list;
        for (const auto& [key, text] : labels)
            list += formatted("{}{}=\"{}\"", list.empty() ? '{' : ',', key, label_value(text));
        family->text += formatted("adit_{}{}{} {}\n", name, list, list.empty() ? "" : "}", *value);
    }

    void add_states(std::string_view name, std::string_view present, std::initializer_list<const char*> all) {
        for (const char* state : all)
            add(name, "1 for the present state, and 0 for the others.", present == state, {{"state", state}});
    }

    void add_verdicts(std::string_view name, std::string_view help,
                      std::initializer_list<std::pair<const char*, uint64_t>> counts) {
        for (const auto& [verdict, count] : counts) add(name, help, count, {{"verdict", verdict}});
    }

    std::string text() const {
        std::string all;
        for (const Family& family : families_) all += family.text;
        return all;
    }

private:
    struct Family {
        std::string name;
        std::string text;
    };

    Labels subject_;
    std::vector<Family> families_;
};

std::optional<double> hertz(std::optional<int> megahertz) {
    return megahertz ? std::optional(*megahertz * 1e6) : std::nullopt;
}

std::optional<double> ratio(std::optional<int> percent) {
    return percent ? std::optional(*percent / 100.0) : std::nullopt;
}

std::optional<double> joules(std::optional<double> kwh) {
    return kwh ? std::optional(*kwh * 3.6e6) : std::nullopt;
}

/// The rig's and a card's differ only in `prefix`.
void add_money(Exposition& out, const std::string& prefix, std::optional<double> kwh,
               const rig::MoneySnapshot& money) {
    out.add(prefix + "energy_joules_total", "Drawn by cards, across restarts. A kWh is 3.6e6.", joules(kwh));
    out.add(prefix + "revenue_btc_per_day", "At the present rate and prices.", money.revenue_btc_per_day);
    out.add(prefix + "revenue_per_day", "The same in the owner's currency.", money.revenue_per_day);
    out.add(prefix + "cost_per_day", "At the present watts and price of power.", money.cost_per_day);
    out.add(prefix + "profit_per_day", "Revenue less cost.", money.profit_per_day);
}

void add_rig(Exposition& out, const rig::Snapshot& rig) {
    out.add("info", "The rig's name and adit's version.", 1, {{"rig", rig.rig}, {"version", rig.version}});
    out.add("uptime_seconds", "Since the miner started.", rig.uptime_s);
    out.add_states("state", rig.state,
                   {"connecting", "starting", "idle", "mining", "tuning", "paused", "failed"});
    out.add("config_ok", "0 while the miner is on the last good config instead of its file.",
            rig.config.problem.empty());
    out.add_states("schedule_state", rig.power.schedule, {"none", "cap", "pause"});
    out.add("power_cap_watts", "The cap that holds now for all cards together.", rig.power.cap_w);
    out.add("price_per_kwh", "The price of power that holds now.", rig.power.price_per_kwh);
    add_money(out, "", rig.energy_kwh, rig.money);
    out.add("cards_missing", "Cards that the config counts on and that are not in use.", rig.missing_cards);
    out.add_verdicts("shares_total", "Shares of all cards.",
                     {{"accepted", rig.accepted}, {"rejected", rig.rejected}, {"unsent", rig.unsent}});
}

void add_card(Exposition& out, const rig::DeviceSnapshot& card) {
    out.set_subject({{"card", std::to_string(card.index)}});
    out.add("card_info", "The card's model and PCI address.", 1, {{"model", card.name}, {"pci", card.pci}});
    out.add_states("card_state", card.state,
                   {"starting", "idle", "mining", "tuning", "paused", "hot", "restarting", "failed"});
    if (!card.algo.empty()) {
        out.add("card_hashes_per_second", "Over the last 15 s. Solutions for Sol/s, graphs for g/s.",
                card.rate, {{"algo", card.algo}});
    }
    out.add("card_hashes_total", "Solutions where the unit is Sol/s, and graphs where it is g/s.",
            card.hashes);
    out.add_verdicts("card_shares_total", "The card's shares.",
                     {{"accepted", card.accepted}, {"rejected", card.rejected}});
    out.add_verdicts("card_results_total", "Results that the CPU has checked.",
                     {{"verified", card.verified}, {"wrong", card.wrong}});
    out.add("card_restarts_total", "Restarts of the card's worker.", card.restarts);
    out.add("card_overclock_ratio", "1 unless the watchdog has backed the overclock off.",
            ratio(card.overclock_percent));
    out.add("card_temperature_celsius", "Of the core.", card.temp_c);
    out.add("card_memory_temperature_celsius", "Of the memory.", card.memory_temp_c);
    out.add("card_power_watts", "What the card draws.", card.watts);
    out.add("card_power_limit_watts", "What the card may draw.", card.power_limit_w);
    out.add("card_fan_ratio", "The first fan's intended speed, from 0 to 1.", ratio(card.fan_percent));
    out.add("card_fan_rpm", "The first fan's measured speed.", card.fan_rpm);
    out.add("card_core_clock_hertz", "The core's clock.", hertz(card.core_clock_mhz));
    out.add("card_memory_clock_hertz", "The memory's clock.", hertz(card.memory_clock_mhz));
    add_money(out, "card_", card.energy_kwh, card.money);
}

void add_pool(Exposition& out, const rig::PoolSnapshot& pool, const std::string& name) {
    out.set_subject({{"pool", name}});
    out.add("pool_info", "The pool's URL and algorithm.", 1, {{"url", pool.url}, {"algo", pool.algo}});
    out.add_states("pool_state", pool.state, {"standby", "connecting", "mining", "down", "stopped"});
    out.add("pool_difficulty", "Of its last job.", pool.difficulty);
    out.add_verdicts("pool_shares_total", "The pool's verdicts.",
                     {{"accepted", pool.accepted}, {"rejected", pool.rejected}});
    out.add("pool_hashes_per_second", "Of the cards that mine there.", pool.rate);
    out.add("pool_credited_hashes_per_second", "What its accepted shares stand for, over about an hour.",
            pool.credited_rate);
}

}  // namespace

std::string metrics_text(const rig::Snapshot& snapshot) {
    Exposition out;
    add_rig(out, snapshot);
    for (const rig::DeviceSnapshot& card : snapshot.devices) add_card(out, card);
    std::set<std::string> names;
    for (const rig::PoolSnapshot& pool : snapshot.pools) {
        // Pools without a name of their own go by host and port, which they may share.
        std::string name = pool.name;
        for (int repeat = 2; !names.insert(name).second; ++repeat)
            name = formatted("{} #{}", pool.name, repeat);
        add_pool(out, pool, name);
    }
    return out.text();
}

}  // namespace adit::api
