#include "config/format1.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "algo/algorithm.hpp"
#include "config/coins.hpp"
#include "config/pools.hpp"
#include "config/toml_keys.hpp"
#include "config/url.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

using KeySet = std::set<std::string_view>;

/// These never change. A key that is not here is left out, so a new one needs no entry.
const std::map<std::string_view, KeySet>& keys_of_format_1() {
    static const std::map<std::string_view, KeySet> keys = {
        {"rig", {"name", "backend", "devices", "expected_gpus", "report_s", "timezone"}},
        {"pool",
         {"name", "url", "user", "password", "algo", "difficulty_factor", "extranonce_subscribe",
          "redirect_hosts", "tls_ca_file", "tls_pin", "personalization", "dialect", "vote", "address",
          "cookie_file"}},
        {"network",
         {"login_timeout_s", "reply_timeout_s", "job_timeout_s", "failback_s", "max_rejects", "proxy"}},
        {"watchdog",
         {"stall_s", "slow_s", "slow_percent", "wrong_results", "restarts", "calm_s", "retry_s", "reset",
          "reset_command", "reboot", "reboot_command", "max_reboots"}},
        {"gpu",
         {"match", "pools", "algo", "stop_temp_c", "resume_temp_c", "target_temp_c", "power_limit_w",
          "core_clock_mhz", "core_offset_mhz", "memory_offset_mhz", "fan_percent"}},
        {"power", {"cap_w"}},
        {"schedule", {"days", "from", "to", "pause", "cap_w"}},
        {"alerts", {"webhook"}},
        {"api", {"listen", "ccminer_listen"}}};
    return keys;
}

/// 0.1.0 knows no "all", and refuses a card that is named twice.
void reduce_devices(toml::array& devices) {
    std::set<std::string> seen;
    for (auto entry = devices.begin(); entry != devices.end();) {
        const std::string name = entry->is_string()
                                     ? platform::lower_case(platform::trimmed(**entry->as_string()))
                                     : std::to_string(entry->value_or(0));
        entry = seen.insert(name).second ? std::next(entry) : devices.erase(entry);
    }
    if (seen.contains("all")) devices.clear();
}

/// Without a later backend's name, 0.1.0 mines on the cards that it can.
bool is_known_value(std::string_view key, const toml::node& value) {
    if (key == "backend") return KeySet{"auto", "cuda", "cpu"}.contains(text_of(&value));
    return key != "stop_temp_c" || value.is_number();
}

void reduce_section(toml::table& section, const KeySet& keys) {
    for (auto entry = section.begin(); entry != section.end();) {
        const std::string key = platform::lower_case(entry->first.str());
        // Without its list of who may ask, a port would be open to all.
        if (key == "allow") return section.clear();

        if (key == "devices" && entry->second.is_array()) reduce_devices(*entry->second.as_array());
        const bool is_known = keys.contains(key) && is_known_value(key, entry->second);
        entry = is_known ? std::next(entry) : section.erase(entry);
    }
}

bool names_later_algorithm(toml::node& section) {
    return is_later_algorithm(text_of(value_of(section, "algo")));
}

/// Where 0.1.0 lacks the alias.
void spell_algorithm(toml::node& section) {
    static const KeySet aliases = {
        "animecoin",     "bmw-512",     "sha256",       "sha",           "bitcoin",     "heavycoin",
        "mjollnircoin",  "lyra2",       "garlicoin",    "dash",          "litecoin",    "144_5",
        "equihash144_5", "equihash144", "equi144_5",    "zhash",         "192_7",       "equihash192_7",
        "equihash192",   "equi192_7",   "200_9",        "equihash200_9", "equihash200", "equihash",
        "zcash",         "96_5",        "equihash96_5", "equihash96",    "48_5",        "equihash48_5",
        "ravencoin",     "rvn",         "etc"};
    const std::string written = text_of(value_of(section, "algo"));
    if (written.empty() || aliases.contains(written)) return;
    if (const std::string_view name = parse_algorithm(written)->name; name != written)
        set_key(section, "algo", name);
}

/// 0.1.0 knows no coin, so it has to be told what the coin implies.
void spell_out_coin(toml::node& pool) {
    // These differ only in the dataset's size that they expect.
    static const std::map<std::string_view, std::string_view> same_work = {
        {"neurai", "kawpow"}, {"quai", "kawpow"}, {"ethw", "ethash"}, {"octaspace", "ethash"}};
    const std::string coin = parse_coin(text_of(value_of(pool, "coin")));
    if (coin.empty()) return;
    const std::string written = text_of(value_of(pool, "algo"));
    const Conventions conventions =
        conventions_of(coin, written.empty() ? nullptr : parse_algorithm(written));
    const std::string_view name = conventions.algorithm->name;
    set_key(pool, "algo", same_work.contains(name) ? same_work.at(name) : name);
    if (!conventions.personalization.empty() &&
        KeySet{"", "auto"}.contains(text_of(value_of(pool, "personalization"))))
        set_key(pool, "personalization", conventions.personalization);
}

void spell_url_and_dialect(toml::node& pool) {
    std::string dialect = text_of(value_of(pool, "dialect"));
    std::ranges::replace(dialect, '-', '_');
    if (!KeySet{"auto", "ethereum_stratum", "eth_proxy"}.contains(dialect)) erase_key(pool, "dialect");

    const std::string written = text_of(value_of(pool, "url"));
    const PoolUrl url = parse_pool_url(written);
    const KeySet schemes{"stratum+tcp", "stratum+ssl", "stratum+tls", "http", "https"};
    if (schemes.contains(written.substr(0, written.find("://")))) return;
    set_key(pool, "url", (url.endpoint.tls ? "stratum+ssl://" : "stratum+tcp://") + url.endpoint.authority());
    if (!url.dialect.empty()) set_key(pool, "dialect", url.dialect);
}

void translate_pools(toml::table& file) {
    for (toml::node* pool : sections_named(file, "pool")) {
        try {
            spell_out_coin(*pool);
        } catch (const std::invalid_argument&) {
            // The coin implies no algorithm, so a flag names it.
        }
        spell_algorithm(*pool);
        spell_url_and_dialect(*pool);
    }
}

/// One unknown algorithm would make 0.1.0 refuse the whole file, with the backup pools that it can mine.
void drop_later_algorithms(toml::table& file) {
    std::set<std::string> dropped;
    erase_entries(file, "pool", [&](toml::node& pool) {
        if (!pool.is_table() || !names_later_algorithm(pool)) return false;
        const std::string name = text_of(value_of(pool, "name"));
        dropped.insert(!name.empty() ? name
                                     : parse_pool_url(text_of(value_of(pool, "url"))).endpoint.authority());
        return true;
    });
    erase_entries(file, "gpu", [&](toml::node& gpu) {
        if (!gpu.is_table()) return false;
        erase_entries(gpu, "pools", [&](toml::node& name) { return dropped.contains(text_of(&name)); });
        return names_later_algorithm(gpu);
    });
}

/// An entry for each member of a `match`, since one without `match` would be for all cards.
void split_match_lists(toml::table& file) {
    toml::array entries;
    bool has_list = false;
    for (toml::node* gpu : sections_named(file, "gpu")) {
        const toml::node* match = value_of(*gpu, "match");
        if (match == nullptr || !match->is_array()) {
            entries.push_back(*gpu);
            continue;
        }
        has_list = true;
        for (const toml::node& member : *match->as_array()) {
            entries.push_back(*gpu);
            erase_key(entries.back(), "match");
            entries.back().as_table()->insert("match", member);
        }
    }
    if (has_list) set_key(file, "gpu", std::move(entries));
}

bool may_share_a_card(toml::node& gpu, toml::node& other) {
    const auto card_number = [](toml::node& entry) {
        const toml::node* match = value_of(entry, "match");
        const int number = match != nullptr ? match->value_or(-1) : -1;
        return number < 100 ? number : -1;  // a longer one is part of a model's name
    };
    return card_number(gpu) < 0 || card_number(other) < 0 || card_number(gpu) == card_number(other);
}

/// 0.1.0 knows no least speed, and a fixed speed must not get slower for that.
void raise_fixed_fans(toml::table& file) {
    const std::vector<toml::node*> gpus = sections_named(file, "gpu");
    for (toml::node* bounded : gpus) {
        const toml::node* least = value_of(*bounded, "fan_min_percent");
        if (least == nullptr) continue;
        for (toml::node* gpu : gpus) {
            const toml::node* fixed = value_of(*gpu, "fan_percent");
            if (fixed != nullptr && fixed->value_or(0) < least->value_or(0) &&
                may_share_a_card(*gpu, *bounded))
                set_key(*gpu, "fan_percent", least->value_or(0));
        }
    }
}

/// 0.1.0 refuses an entry that does nothing, as one with only a price would.
void drop_price_schedules(toml::table& file) {
    erase_entries(file, "schedule", [](toml::node& entry) {
        if (!entry.is_table()) return false;
        const toml::node* pause = value_of(entry, "pause");
        return value_of(entry, "cap_w") == nullptr && (pause == nullptr || !pause->value_or(false));
    });
}

void keep_first_webhook(toml::table& file) {
    for (toml::node* alerts : sections_named(file, "alerts")) {
        const toml::node* webhook = value_of(*alerts, "webhook");
        if (webhook == nullptr || !webhook->is_array()) continue;
        const toml::array urls = *webhook->as_array();
        erase_key(*alerts, "webhook");
        if (!urls.empty()) alerts->as_table()->insert("webhook", urls.front());
    }
}

void drop_later_keys(toml::table& file) {
    for (auto entry = file.begin(); entry != file.end();) {
        const bool is_known = keys_of_format_1().contains(platform::lower_case(entry->first.str()));
        entry = is_known ? std::next(entry) : file.erase(entry);
    }
    for (const auto& [name, keys] : keys_of_format_1()) {
        for (toml::node* section : sections_named(file, name)) reduce_section(*section->as_table(), keys);
    }
}

}  // namespace

bool is_later_algorithm(std::string_view name) {
    static const KeySet known = {
        "quark",          "anime",          "bmw512",        "sha256d",        "heavy",  "mjollnir",
        "hefty1",         "lyra2re",        "allium",        "gostcoin",       "gostd",  "x11",
        "scrypt",         "kawpow",         "etchash",       "etchash_mordor", "ethash", "equihash_144_5",
        "equihash_192_7", "equihash_200_9", "equihash_96_5", "equihash_48_5"};
    const std::string plain = platform::lower_case(platform::trimmed(name));
    return std::ranges::any_of(algo::all(), [&](const algo::Algorithm* each) {
        return (each->name == plain || std::ranges::count(each->aliases, plain) > 0) &&
               !known.contains(each->name);
    });
}

std::string in_format_1(const std::string& text) {
    toml::table whole;
    try {
        whole = toml::parse(platform::with_plain_spaces(text));
    } catch (const toml::parse_error&) {
        return text;
    }
    toml::table reduced = whole;
    try {
        translate_pools(reduced);
        drop_later_algorithms(reduced);
        for (toml::node* gpu : sections_named(reduced, "gpu")) spell_algorithm(*gpu);
    } catch (const std::invalid_argument&) {
        return text;
    }
    split_match_lists(reduced);
    raise_fixed_fans(reduced);
    drop_price_schedules(reduced);
    keep_first_webhook(reduced);
    drop_later_keys(reduced);
    if (reduced == whole) return text;

    std::ostringstream lines;
    lines << toml::toml_formatter(reduced, toml::format_flags::allow_unicode_strings) << '\n';
    return lines.str();
}

}  // namespace adit::config
