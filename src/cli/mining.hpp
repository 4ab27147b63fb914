#pragma once

#include "api/commands.hpp"
#include "api/ports.hpp"
#include "cli/session.hpp"
#include "platform/signal_watch.hpp"

namespace adit::cli {

/// The supervisor with its control socket, ports and limits, as `run` and `demo` both use it.
class Mining {
public:
    Mining(Session& session, const config::Config& config, rig::ConfigSource source,
           const MiningOptions& options, const std::vector<std::string>& sockets);

    /// Until a limit is reached, or a signal throws platform::Stopped. Either way it logs the totals.
    void run();

    rig::Snapshot snapshot() const { return api::whole_snapshot(supervisor_, live_config_); }

private:
    void stop(const char* why);
    void hung_up();

    platform::Loop& loop_;
    rig::Supervisor supervisor_;
    rig::LiveConfig live_config_;
    api::Ports ports_;
    platform::SignalWatch hang_ups_;
    api::ControlServer control_;
    platform::Timer time_limit_;
    const char* stop_reason_ = nullptr;
};

/// Logs the first line of a run, and has every line carry the time.
void announce_start();

}  // namespace adit::cli
