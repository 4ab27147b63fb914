// The config file and the flags, as one typed value.
#pragma once

#include <optional>
#include <stdexcept>

#include "config/alerts.hpp"
#include "config/flags.hpp"
#include "config/gpu.hpp"
#include "config/power.hpp"
#include "config/profit.hpp"
#include "config/url.hpp"
#include "hardware/recovery_settings.hpp"
#include "platform/subnet.hpp"
#include "pool/settings.hpp"

namespace adit::config {

inline constexpr const char* default_path = "/etc/adit/adit.toml";
inline constexpr size_t max_file_bytes = size_t{64} * 1024;

/// A fault in the config or the flags. Its text names the place and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Every backend for cards.
inline constexpr const char* any_backend = "auto";

/// Returns its name. Throws std::invalid_argument.
std::string parse_backend(std::string_view name);

struct Watchdog {
    Duration stall = std::chrono::seconds(30);
    /// A card is slow after this long under `slow_percent` of its usual rate.
    Duration slow = std::chrono::seconds(120);
    double slow_percent = 50;
    size_t wrong_results = 3;  ///< In a minute.
    /// After this much mining without a fault, a card's next fault is a first one again.
    Duration calm = std::chrono::minutes(30);
    size_t restarts = 3;                     ///< Before anything harsher.
    Duration retry = std::chrono::hours(1);  ///< The longest that a card is disabled.
    size_t max_reboots = 3;
    hardware::RecoverySettings recovery;

    bool operator==(const Watchdog&) const = default;
};

/// Where the read-only ports listen, if anywhere.
struct Api {
    std::optional<platform::Endpoint> listen;
    std::optional<platform::Endpoint> ccminer_listen;
    std::vector<platform::Subnet> allow;  ///< Empty for all who can reach the addresses.

    bool operator==(const Api&) const = default;
};

/// A pool's `tls_ca_file` that cannot be read. That pool fails until it can.
struct MissingFile {
    std::string path;
    std::string problem;  ///< With the place in the config.
};

/// A pool's `algo`, and the algorithm that its coin has made of that.
struct RenamedAlgorithm {
    const algo::Algorithm* named = nullptr;
    const algo::Algorithm* mined = nullptr;
};

struct Config {
    std::string rig_name;
    std::string time_zone;  ///< Empty for the system's.
    std::string backend = any_backend;
    std::vector<std::string> devices;  ///< Numbers and PCI addresses; empty for all.
    std::string devices_place;         ///< In the file.
    size_t expected_gpus = 0;
    Duration report_period = std::chrono::seconds(60);
    std::vector<pool::Settings> pools;
    pool::Timeouts timeouts;
    Watchdog watchdog;
    std::vector<GpuEntry> gpus;
    std::optional<double> cap_w;
    std::optional<double> price_per_kwh;
    std::vector<ScheduleEntry> schedule;
    Profit profit;
    Alerts alerts;
    Api api;

    std::vector<std::string> warnings;  ///< Of settings that have no effect.
    std::vector<MissingFile> missing_files;
    std::vector<RenamedAlgorithm> renamed_algorithms;

    const std::string& proxy() const { return pools.front().route.proxy; }
};

/// A byte more than a config may hold, at most.
std::string read_text(const std::string& path);

/// Throws for more than a config may hold.
void check_size(std::string_view text, const std::string& path);

Config load(const std::string& path, const Flags& flags = {});

/// `path` names the text in errors, and relative paths in it start from its folder.
Config parse(std::string_view text, const std::string& path, const Flags& flags = {});

/// As `parse`, but a missing file is no error: at the start, nobody is there to fix it.
Config parse_despite_missing_files(std::string_view text, const std::string& path, const Flags& flags);

/// Reads nothing else of the file, which may be whole only with the miner's flags.
hardware::RecoverySettings load_recovery(const std::string& path);

Config from_flags(const Flags& flags);

/// The names of the sections in which the two differ.
std::vector<std::string_view> changed_sections(const Config& before, const Config& after);

/// With the file's keys, and with secrets hidden.
std::string to_json(const Config& config);

}  // namespace adit::config
