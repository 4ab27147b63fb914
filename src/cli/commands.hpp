// The commands, each in a file of its own. They return the exit status, and throw config::Error for bad
// usage, platform::Stopped after a signal, and anything else for a failure.
#pragma once

#include "config/config.hpp"
#include "rig/workers/launch_overrides.hpp"
#include "tune/messages.hpp"

namespace adit::cli {

struct DeviceOptions {
    std::optional<std::string> backend;
    std::vector<std::string> devices;
    rig::LaunchOverrides overrides;
};

struct MiningOptions {
    double time_limit_s = 0;  ///< 0 for none.
    uint64_t shares_limit = 0;
    std::string socket;
    std::string state_dir;
    std::string helper_socket;
    std::string log_file;
};

struct TuneOptions {
    tune::Order order{.verb = tune::Order::Verb::start};
    bool no_wait = false;
};

/// What the command line said. Each command reads the members for which it has flags.
struct Options {
    DeviceOptions device;
    MiningOptions mining;
    TuneOptions tune;
    config::Flags pool;
    std::vector<std::string> warnings;  ///< Of flags that have no effect.
    std::string config_path;
    std::string new_config_path;
    bool pools_only = false;  ///< Of the new config.
    double confirm_s = 0;     ///< 0 for no trial.
    const algo::Algorithm* algorithm = nullptr;
    bool json = false;
    bool report = false;
    double timeout_s = 60;
    double seconds = 5;
    std::string header_hex;
    std::string solution_hex;
    std::string target_hex;
    uint64_t start = 0;
    uint64_t count = 0;
    std::optional<uint32_t> height;
    std::map<std::string, std::string, std::less<>> algorithm_flags;
    std::string resource_id;
    std::string resource_path;
    std::string uuid;
    bool list_cards = false;
    std::string miner_user;
    bool restore = false;
    std::vector<std::string> rigs;  ///< HOST[:PORT] each.
};

int run(const Options& options);
int demo(const Options& options);
int bench(const Options& options);
int selftest(const Options& options);
int algorithms(const Options& options);
int devices(const Options& options);
int diagnose_cards(const Options& options);
int check(const Options& options);
int import_config(const Options& options);
int import_line(const Options& options);
int status(const Options& options);
int pause(const Options& options);
int resume(const Options& options);
int reload(const Options& options);
int incidents(const Options& options);
int apply(const Options& options);
int edit(const Options& options);
int rollback(const Options& options);
int alert(const Options& options);
int fleet(const Options& options);
int tune_cards(const Options& options);
int hash(const Options& options);
int scan(const Options& options);
int solve(const Options& options);
int verify(const Options& options);
int helper(const Options& options);
int resource(const Options& options);
int worker(const Options& options);

}  // namespace adit::cli
