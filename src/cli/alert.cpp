#include "api/status_json.hpp"
#include "cli/remote.hpp"
#include "cli/session.hpp"
#include "platform/format.hpp"
#include "platform/http.hpp"
#include "platform/json.hpp"
#include "platform/system_files.hpp"

namespace adit::cli {
namespace {

std::string config_with_alerts(const Options& options) {
    if (!options.config_path.empty()) return options.config_path;
    try {
        return api::parse_status(api::ask(socket_to_ask(options), {api::Request::Command::status}))
            .config.path;
    } catch (const api::NoMiner&) {
        return platform::system_path(config::default_path);
    }
}

std::string test_body(const config::AlertTarget& target, const std::string& rig_name) {
    using Service = config::AlertTarget::Service;
    const std::string text = "this is a test of adit's alerts";
    if (target.service == Service::webhook)
        return rig::alert_json({std::time(nullptr), "test", "rig", text}, rig_name);
    if (target.service == Service::ntfy || target.service == Service::heartbeat) return text;
    return platform::json_line({{target.service == Service::discord ? "content" : "text", text}});
}

}  // namespace

int alert(const Options& options) {
    const std::string path = config_with_alerts(options);
    const config::Config config = config::load(path);
    if (config.alerts.targets.empty()) throw config::Error(path + ": has no URL in [alerts]");
    int status = 0;
    for (const config::AlertTarget& target : config.alerts.targets) {
        platform::Loop loop;
        const platform::HttpCall call(
            loop,
            {.url = target.url.whole,
             .body = std::make_shared<const std::string>(test_body(target, config.rig_name)),
             .timeout = std::chrono::seconds(15),
             .max_reply_bytes = size_t{1} << 20},
            {.proxy = config.proxy()}, [&](const platform::HttpCall::Reply& reply) {
                const bool is_sent = reply.status / 100 == 2;
                print(formatted("{}: {}\n", target.name, is_sent ? "ok" : "FAILED"));
                if (!is_sent) status = 1;
                loop.stop();
            });
        loop.run();
    }
    return status;
}

}  // namespace adit::cli
