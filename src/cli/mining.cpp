#include "cli/mining.hpp"

#include "platform/log.hpp"
#include "platform/service.hpp"
#include "platform/text.hpp"
#include "platform/version.hpp"
#include "rig/alerts/sender.hpp"
#include "rig/card_table.hpp"

namespace adit::cli {

Mining::Mining(Session& session, const config::Config& config, rig::ConfigSource source,
               const MiningOptions& options, const std::vector<std::string>& sockets)
    : loop_(session.loop()),
      supervisor_(
          loop_, config,
          {.lister = session.lister(),
           .inventory = session.inventory(),
           .chosen_by_flag = session.options().devices,
           .overrides = session.options().overrides,
           .helper = {options.helper_socket, source.path, options.state_dir},
           .last_seen_alive = api::last_sign_of_life(sockets)},
          [this, limit = options.shares_limit] {
              live_config_.share_accepted();
              if (supervisor_.accepted() == limit) stop("the limit of shares is reached");
          },
          [this](const rig::DeadEnd& dead_end) { live_config_.use_last_good(dead_end); }),
      live_config_(loop_, std::move(source), supervisor_,
                   [this] { ports_.configure(supervisor_.config().api); }),
      ports_(
          supervisor_.state(), [this] { return snapshot(); }, supervisor_.incidents()),
      hang_ups_(loop_, SIGHUP, [this] { hung_up(); }),
      control_(loop_, sockets,
               [this](const api::Request& request, const api::ControlServer::Reply& reply) {
                   api::execute(request, supervisor_, live_config_, reply);
               }),
      time_limit_(loop_, [this] { stop("the time limit is reached"); }) {
    if (options.time_limit_s > 0) time_limit_.start(from_seconds(options.time_limit_s));
    ports_.configure(config.api);
    supervisor_.dialects().store_beside(control_.path());
    supervisor_.incidents().alerts().watch([this] { return snapshot(); });
}

void Mining::run() {
    const platform::Service service(loop_, [this] { return rig::summary(snapshot()); });
    const auto log_end = [this](const char* why) {
        const rig::Snapshot last = snapshot();
        supervisor_.record_stop(why);
        rig::log_card_table(last);
        log::info("stopped after {}, as {}: {} accepted, {} rejected",
                  platform::duration_text(from_seconds(last.uptime_s)), why, last.accepted, last.rejected);
    };
    try {
        loop_.run();
    } catch (const platform::Stopped&) {
        log_end("a signal asked");
        throw;
    } catch (const std::runtime_error&) {
        supervisor_.record_stop("it could not go on");
        throw;
    }
    log_end(stop_reason_);
}

void Mining::hung_up() {
    api::execute({api::Request::Command::reload}, supervisor_, live_config_,
                 [](const std::string& /*answer*/) {});
}

void Mining::stop(const char* why) {
    stop_reason_ = why;
    loop_.stop();
}

void announce_start() {
    log::show_times();
    log::info("adit {} ({})", version, backend::builds());
}

}  // namespace adit::cli
