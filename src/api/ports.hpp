#pragma once

#include "api/ccminer_server.hpp"
#include "api/recorder.hpp"
#include "platform/http_server.hpp"
#include "rig/incidents/incident_log.hpp"

namespace adit::api {

/// The TCP ports of `[api]`. They are given a view of the rig, and so no way to change it.
class Ports {
public:
    Ports(const platform::StateFolder& state, std::function<rig::Snapshot()> snapshot,
          rig::IncidentLog& incidents);

    /// Touches only what has changed. A port that cannot be had is an incident, and is tried until it can.
    void configure(const config::Api& addresses);

private:
    template <class Server>
    struct Port {
        const char* key;
        rig::Condition trouble;
        std::optional<platform::Endpoint> address;
        std::optional<Server> server;

        void move_to(const std::optional<platform::Endpoint>& wanted) {
            if (std::exchange(address, wanted) == wanted) return;
            server.reset();
            trouble.clear();
        }
    };

    template <class Server>
    void open(Port<Server>& port, typename Server::Handler handler);
    void open_all();
    bool admits(const platform::Descriptor& socket) const;
    platform::HttpServer::Response answer_http(std::string_view path);

    platform::Loop& loop_;
    const platform::StateFolder& state_;
    std::function<rig::Snapshot()> snapshot_;
    rig::IncidentLog& incidents_;
    std::vector<platform::Subnet> allowed_;
    std::optional<Recorder> recorder_;  ///< Only while there is a page to show it.
    Port<platform::HttpServer> http_{"api.listen", {loop_, incidents_}};
    Port<CcminerServer> ccminer_{"api.ccminer_listen", {loop_, incidents_}};
    platform::Timer retry_timer_;
};

}  // namespace adit::api
