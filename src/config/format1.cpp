#include "config/format1.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "config/toml.hpp"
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

void reduce_section(toml::table& section, const KeySet& keys) {
    for (auto entry = section.begin(); entry != section.end();) {
        const std::string key = platform::lower_case(entry->first.str());
        // Without its list of who may ask, a port would be open to all.
        if (key == "allow") return section.clear();

        if (key == "devices" && entry->second.is_array()) reduce_devices(*entry->second.as_array());
        const bool is_known = keys.contains(key) && (key != "stop_temp_c" || entry->second.is_number());
        entry = is_known ? std::next(entry) : section.erase(entry);
    }
}

}  // namespace

std::string in_format_1(const std::string& text) {
    toml::table whole;
    try {
        whole = toml::parse(platform::with_plain_spaces(text));
    } catch (const toml::parse_error&) {
        return text;
    }
    toml::table reduced;
    for (const auto& [name, node] : whole) {
        const auto keys = keys_of_format_1().find(platform::lower_case(name.str()));
        if (keys == keys_of_format_1().end()) continue;
        toml::node& copy = reduced.insert(name, node).first->second;
        if (copy.is_table()) reduce_section(*copy.as_table(), keys->second);
        if (!copy.is_array_of_tables()) continue;
        for (toml::node& entry : *copy.as_array()) reduce_section(*entry.as_table(), keys->second);
    }
    if (reduced == whole) return text;

    std::ostringstream lines;
    lines << toml::toml_formatter(reduced, toml::format_flags::allow_unicode_strings) << '\n';
    return lines.str();
}

}  // namespace adit::config
