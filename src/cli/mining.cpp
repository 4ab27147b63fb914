#include "cli/mining.hpp"

#include "platform/log.hpp"
#include "platform/service.hpp"
#include "platform/text.hpp"
#include "platform/version.hpp"

namespace adit::cli {

Mining::Mining(Session& session, const config::Config& config, rig::ConfigSource source,
               const MiningOptions& options)
    : loop_(session.loop()),
      supervisor_(loop_, config,
                  {.devices = session.all_devices(),
                   .chosen_by_flag = session.options().devices,
                   .tuning = session.options().tuning,
                   .helper = {options.helper_socket, source.path, options.state_dir}},
                  [this, limit = options.shares_limit](const pool::Receipt& receipt) {
                      live_config_.share_accepted(receipt);
                      if (supervisor_.accepted() == limit) stop("the limit of shares is reached");
                  }),
      live_config_(loop_, std::move(source), supervisor_,
                   [this] { ports_.configure(supervisor_.config().api); }),
      ports_(
          loop_, options.state_dir, [this] { return snapshot(); }, supervisor_.incidents()),
      hang_ups_(loop_, SIGHUP, [this] { hung_up(); }),
      time_limit_(loop_, [this] { stop("the time limit is reached"); }) {
    if (options.time_limit_s > 0) time_limit_.start(from_seconds(options.time_limit_s));
    ports_.configure(config.api);
    const auto handler = [this](const api::Request& request, const api::ControlServer::Reply& reply) {
        api::carry_out(request, supervisor_, live_config_, reply);
    };
    try {
        if (!options.socket.empty()) control_.emplace(loop_, options.socket, handler);
    } catch (const std::system_error& error) {
        log::warning("{}; mining without 'adit status', or give another path with --socket", error.what());
    }
}

void Mining::run() {
    const platform::Service service(loop_, [this] { return rig::summary(snapshot()); });
    const auto log_end = [this](const char* why) {
        const rig::Snapshot last = snapshot();
        rig::log_card_table(last);
        log::info("stopped after {}, as {}: {} accepted, {} rejected",
                  platform::duration_text(from_seconds(last.uptime_s)), why, last.accepted, last.rejected);
    };
    try {
        loop_.run();
    } catch (const platform::Stopped&) {
        log_end("a signal asked");
        throw;
    }
    log_end(stop_reason_);
}

void Mining::hung_up() {
    api::carry_out({api::Request::Command::reload}, supervisor_, live_config_,
                   [](const std::string& /*answer*/) {});
}

void Mining::stop(const char* why) {
    stop_reason_ = why;
    loop_.stop();
}

void announce_start() {
    log::show_times();
    log::info("adit {} ({})", version, kernels::cuda_build());
}

}  // namespace adit::cli
