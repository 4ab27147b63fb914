// The rig at one moment. The members' names are the fields of `adit status --json`.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace adit::rig {

/// At the present rate, watts and prices. All but the first are in the owner's currency.
struct MoneySnapshot {
    std::optional<double> revenue_btc_per_day;
    std::optional<double> revenue_per_day;
    std::optional<double> cost_per_day;
    std::optional<double> profit_per_day;
};

struct PoolSnapshot {
    std::string name;
    std::string url;
    std::string user;
    std::string algo;
    std::string coin;
    std::string state;
    double difficulty = 0;
    uint64_t accepted = 0;
    uint64_t rejected = 0;
    std::string last_error;
    double rate = 0;
    double credited_rate = 0;
    std::string unit = "H/s";
    uint64_t disconnects = 0;
    double mined_s = 0;
    std::optional<double> reply_ms;
    std::optional<double> last_accepted_s;
};

struct DeviceSnapshot {
    size_t index = 0;
    std::string name;
    std::string pci;
    std::string uuid;
    int architecture = 0;
    uint64_t memory_mib = 0;
    std::string state;
    std::string fault;
    std::string hold;
    std::string preparing;
    std::string paused_by;  ///< "owner", "schedule", "cap" or "loss".
    std::string pool;       ///< The name of the one that its job is from.
    bool on_backup = false;
    std::string choice;  ///< The last one that prices led to, with its reason.
    std::string algo;
    double rate = 0;
    std::string unit = "H/s";
    uint64_t hashes = 0;
    uint64_t accepted = 0;
    uint64_t rejected = 0;
    uint64_t verified = 0;
    uint64_t wrong = 0;
    uint64_t restarts = 0;
    std::optional<double> last_restart_s;  ///< How long ago.
    uint32_t batch = 0;
    int pid = 0;
    std::optional<double> temp_c;
    std::optional<double> memory_temp_c;
    std::optional<double> watts;
    std::optional<double> efficiency;
    std::optional<int> fan_percent;
    std::optional<int> fan_rpm;
    std::optional<int> core_clock_mhz;
    std::optional<int> memory_clock_mhz;
    std::optional<double> power_limit_w;
    int overclock_percent = 100;
    std::optional<double> energy_kwh;
    MoneySnapshot money;
};

struct ConfigSnapshot {
    std::string path;
    std::string problem;
    std::string trial = "none";
};

struct PowerSnapshot {
    std::string schedule = "none";
    std::optional<double> cap_w;
    std::optional<double> price_per_kwh;
};

struct Snapshot {
    std::string version;
    std::string rig;
    std::string state;
    double uptime_s = 0;
    std::string algo;
    double rate = 0;
    std::string unit = "H/s";
    uint64_t accepted = 0;
    uint64_t rejected = 0;
    uint64_t unsent = 0;
    uint64_t wrong = 0;
    std::optional<double> watts;
    std::optional<double> energy_kwh;
    MoneySnapshot money;
    std::string missing;
    size_t missing_cards = 0;
    std::vector<std::string> notices;
    std::vector<std::string> notes;  ///< Those of the notices that are no trouble.
    PowerSnapshot power;
    ConfigSnapshot config;
    std::vector<PoolSnapshot> pools;
    std::vector<DeviceSnapshot> devices;
};

/// Fills in the state, the algorithm and the sums that follow from the devices.
void sum_up_devices(Snapshot& snapshot);

/// Puts first the notices that follow from the other members.
void add_notices(Snapshot& snapshot);

/// Whether it mines, or is paused or tuned as asked, on its config file and with no card missing or disabled.
bool is_healthy(const Snapshot& snapshot);

/// Such as "card 3" or "cards 0, 1".
std::string cards_text(const std::set<size_t>& cards);

/// Such as "mining ALGO at 281.4 MH/s; 12 accepted, 0 rejected".
std::string summary(const Snapshot& snapshot);

}  // namespace adit::rig
