#include "config/ccminer_options.hpp"

#include <algorithm>

#include "config/api.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

void carry_login(const std::string& value, Flags& flags) {
    const size_t colon = value.find(':');
    if (colon == std::string::npos) throw std::invalid_argument("must look like USER:PASSWORD");
    flags.user = value.substr(0, colon);
    if (flags.password) flags.other_secrets.push_back(*flags.password);
    flags.password = value.substr(colon + 1);
}

void carry_api_address(const std::string& value, Flags& flags) {
    flags.ccminer_listen = parse_listen_flag(value, "4068");
}

/// ccminer's entries may start with a group, as in "W:", which grants nothing more here. They may leave out
/// zeros at an address's end, as in "192.168.1/24" and "0/0".
void carry_api_allow(const std::string& value, Flags& flags) {
    flags.api_allow.clear();
    for (std::string entry : platform::split(value, ',')) {
        if (entry.size() > 2 && std::isalpha(static_cast<unsigned char>(entry[0])) != 0 &&
            entry.rfind(':') == 1)
            entry.erase(0, 2);
        if (entry.empty()) continue;
        const auto lacks_zeros = [&] {
            return entry.find_first_not_of("0123456789./") == std::string::npos &&
                   std::ranges::count(entry, '.') < 3;
        };
        while (lacks_zeros()) entry.insert(std::min(entry.find('/'), entry.size()), ".0");
        flags.api_allow.push_back(platform::Subnet::parse(entry));
    }
    if (flags.api_allow.empty()) throw std::invalid_argument("names no address");
}

void carry_power_limits(const std::string& value, Flags& flags) {
    flags.power_limits_w.clear();
    for (std::string limit : platform::split(platform::lower_case(value), ',')) {
        if (limit.ends_with('w')) limit.pop_back();
        const double watts = platform::parse_number(limit, 0.0, 2000.0);
        flags.power_limits_w.push_back(watts >= 1 ? std::optional(watts) : std::nullopt);
    }
    if (flags.power_limits_w.size() > 64) throw std::invalid_argument("may list 64 cards at most");
}

/// To ccminer, 0 is what holds without the flag.
std::optional<double> temperature(const std::string& value) {
    const double celsius = platform::parse_number(value, 0.0, 120.0);
    return celsius > 0 ? std::optional(celsius) : std::nullopt;
}

constexpr const char* some = "VALUE";
constexpr const char* never_gives_up = "adit never gives up on a pool, and waits 30 s at most";
constexpr const char* tunes_itself = "adit tunes its kernels itself";
constexpr const char* no_conditions = "adit mines whatever the network's difficulty and rate";
constexpr const char* no_rotation = "adit mines at the first pool that works";
constexpr const char* logs_to_stderr = "adit logs to standard error, and as a service to the journal";

constexpr CcminerOption all_ccminer_options[] = {
    {"userpass", 'O', "USER:PASS", "The two in one", carry_login},
    {"api-bind", 'b', "[IP:]PORT", "Serve ccminer's read-only API there; 0 for nowhere", carry_api_address},
    {"api-allow", 0, "LIST", "Serve only these addresses or networks, with commas", carry_api_allow},
    {"diff-multiplier", 'm', "M", "Multiply the pool's difficulty by this",
     [](const std::string& value, Flags& flags) {
         flags.difficulty_factor = 1 / platform::parse_number(value, 1e-12, 1e12);
     }},
    {"timeout", 'T', "S", "Leave a pool that sends no job for this long",
     [](const std::string& value, Flags& flags) {
         flags.job_timeout_s = platform::parse_number(value, 1.0, 1e9);
     }},
    {"no-extranonce", 0, nullptr, "Do not subscribe to changes of the extranonce",
     [](const std::string& /*value*/, Flags& flags) { flags.no_extranonce = true; }},
    {"max-temp", 0, "C", "Pause a card at this temperature (default: 90 at most)",
     [](const std::string& value, Flags& flags) { flags.stop_temp_c = temperature(value); }},
    {"resume-temp", 0, "C", "Let it go on at this one (default: 15 less)",
     [](const std::string& value, Flags& flags) { flags.resume_temp_c = temperature(value); }},
    {"plimit", 0, "LIST", "Power limits in watts, with commas, one for each card in use", carry_power_limits},

    {"api-remote", 0, nullptr, "the API is read-only"},
    {"api-groups", 0, some, "the API is read-only"},
    {"api-mcast", 0, nullptr},
    {"api-mcast-addr", 0, some},
    {"api-mcast-code", 0, some},
    {"api-mcast-des", 0, some},
    {"api-mcast-port", 0, some},
    {"background", 'B', nullptr, "adit stays in the foreground; add & to the command, or use the service"},
    {"cert", 0, some, "set the pool's tls_ca_file"},
    {"retries", 'r', some, never_gives_up},
    {"retry-pause", 'R', some, never_gives_up},
    {"threads", 't', some, "adit runs one worker a card; choose cards with -d"},
    {"gpu-clock", 0, some, "set core_clock_mhz or core_offset_mhz in [[gpu]]"},
    {"mem-clock", 0, some, "set memory_clock_mhz or memory_offset_mhz in [[gpu]]"},
    {"tlimit", 0, some, "set stop_temp_c or target_temp_c in [[gpu]]"},
    {"keep-clocks", 0, nullptr, "adit undoes its settings when it ends"},
    {"pstate", 0, some},
    {"led", 0, some},
    {"cpu-affinity", 0, some, "start adit under taskset"},
    {"cpu-priority", 0, some, "start adit under nice"},
    {"cuda-schedule", 0, some},
    {"launch-config", 'l', some, tunes_itself},
    {"lookup-gap", 'L', some, tunes_itself},
    {"texture-cache", 0, some, tunes_itself},
    {"interactive", 0, some, tunes_itself},
    {"no-autotune", 0, nullptr, tunes_itself},
    {"bfactor", 0, some},
    {"scratchpad", 'k', some},
    {"max-diff", 0, some, no_conditions},
    {"max-rate", 0, some, no_conditions},
    {"resume-diff", 0, some, no_conditions},
    {"resume-rate", 0, some, no_conditions},
    {"pool-max-diff", 0, some, no_conditions},
    {"pool-max-rate", 0, some, no_conditions},
    {"pool-time-limit", 0, some, no_rotation},
    {"pool-shares-limit", 0, some, no_rotation},
    {"pool-name", 0, some, "set name in [[pool]]"},
    {"pool-algo", 0, some, "set algo in [[pool]]"},
    {"pool-disabled", 0, some, "leave the pool out"},
    {"pool-scantime", 0, some},
    {"scantime", 's', some},
    {"no-gbt", 0, nullptr},
    {"no-longpoll", 0, nullptr},
    {"no-stratum", 0, nullptr},
    {"submit-stale", 0, nullptr},
    {"trust-pool", 0, nullptr},
    {"syslog", 'S', nullptr, logs_to_stderr},
    {"syslog-prefix", 0, some, logs_to_stderr},
    {"max-log-rate", 0, some, "set report_s in [rig]"},
    {"no-color", 0, nullptr, "set NO_COLOR=1"},
    {"quiet", 'q', nullptr},
    {"debug", 'D', nullptr},
    {"protocol-dump", 'P', nullptr},
    {"statsavg", 'N', some},
    {"show-diff", 0, nullptr},
    {"hide-diff", 0, nullptr},
};

}  // namespace

std::string CcminerOption::warning() const {
    return formatted("has no effect here{}{}", *remark != '\0' ? "; " : "", remark);
}

std::span<const CcminerOption> ccminer_options() {
    return all_ccminer_options;
}

std::string with_scheme(const std::string& url) {
    const std::string text = platform::trimmed(url);
    return text.empty() || text.find("://") != std::string::npos ? text : "http://" + text;
}

}  // namespace adit::config
