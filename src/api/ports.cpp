#include "api/ports.hpp"

#include "api/metrics.hpp"
#include "api/page.hpp"
#include "api/status_json.hpp"
#include "platform/text.hpp"

namespace adit::api {
namespace {

using Response = platform::HttpServer::Response;

constexpr Duration port_retry_period = std::chrono::seconds(2);

Response json_response(const std::string& json) {
    return {.type = "application/json", .body = json + '\n'};
}

Response health_response(const rig::Snapshot& snapshot) {
    std::string text = rig::summary(snapshot) + '\n';
    for (const std::string& notice : snapshot.notices) text += platform::printable(notice, 600) + '\n';
    return {.status = rig::is_healthy(snapshot) ? 200U : 503U, .body = text};
}

}  // namespace

Ports::Ports(const platform::StateFolder& state, std::function<rig::Snapshot()> snapshot,
             rig::IncidentLog& incidents)
    : loop_(state.loop),
      state_(state),
      snapshot_(std::move(snapshot)),
      incidents_(incidents),
      retry_timer_(loop_, [this] { open_all(); }) {}

void Ports::configure(const config::Api& addresses) {
    allowed_ = addresses.allow;
    http_.move_to(addresses.listen);
    ccminer_.move_to(addresses.ccminer_listen);
    if (!addresses.listen) recorder_.reset();
    if (addresses.listen && !recorder_) recorder_.emplace(state_, snapshot_, incidents_);
    open_all();
}

void Ports::open_all() {
    open(http_, [this](std::string_view path) { return answer_http(path); });
    open(ccminer_, snapshot_);
}

template <class Server>
void Ports::open(Port<Server>& port, typename Server::Handler handler) {
    if (!port.address || port.server) return;
    try {
        port.server.emplace(
            loop_, *port.address, [this](const platform::Descriptor& socket) { return admits(socket); },
            std::move(handler));
        port.trouble.clear();
        log::info("{}: serving on {}", port.key, port.address->authority());
    } catch (const std::system_error& error) {
        port.trouble.set(
            {"api", port.key, formatted("{}; trying again while mining continues", error.what())});
        retry_timer_.start(port_retry_period);
    }
}

bool Ports::admits(const platform::Descriptor& socket) const {
    if (allowed_.empty()) return true;
    const platform::Subnet::Address peer = platform::peer_address(socket);
    return std::ranges::any_of(allowed_,
                               [&](const platform::Subnet& subnet) { return subnet.contains(peer); });
}

Response Ports::answer_http(std::string_view path) {
    if (path == "/") return {.type = "text/html; charset=utf-8", .body = adit_status_page};
    if (path == "/status") return json_response(status_json(snapshot_()));
    if (path == "/incidents") return json_response(rig::incidents_json(incidents_.all()));
    if (path == "/metrics") return {.type = metrics_type, .body = metrics_text(snapshot_())};
    if (path == "/healthz") return health_response(snapshot_());
    if (const auto history = recorder_->json(path)) return json_response(*history);
    return {.status = 404,
            .body =
                "there is /, /status, /incidents, /history, /history/day[/CARD], /history/week[/CARD], "
                "/metrics and /healthz\n"};
}

}  // namespace adit::api
