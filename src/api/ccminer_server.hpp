#pragma once

#include <list>

#include "platform/connection_limiter.hpp"
#include "platform/listener.hpp"
#include "platform/throttle.hpp"
#include "rig/snapshot.hpp"

namespace adit::api {

/// The port of ccminer's API: one request and one reply on each connection.
class CcminerServer {
public:
    static constexpr size_t max_request_bytes = 256;

    using Handler = std::function<rig::Snapshot()>;

    /// Throws std::system_error if it cannot listen.
    CcminerServer(platform::Loop& loop, const platform::Endpoint& address, platform::Listener::Admit admit,
                  Handler snapshot);

private:
    struct Client {
        platform::Descriptor socket;
        std::optional<platform::Poll> poll;
        std::string request;
        std::optional<std::string> unsent;  ///< From when the request is whole.
    };

    void accept(platform::Descriptor socket);

    // These are false when the client is done with.
    bool receive(Client& client);
    static bool transmit(Client& client);

    platform::Loop& loop_;
    Handler snapshot_;
    platform::Throttle requests_{platform::ConnectionLimiter::max_requests_a_second, std::chrono::seconds(1)};
    platform::ConnectionLimiter limiter_;
    platform::Listener listener_;
    std::list<Client> clients_;
};

}  // namespace adit::api
