#pragma once

#include <memory>
#include <string_view>

#include "platform/connection_limiter.hpp"
#include "platform/listener.hpp"
#include "platform/throttle.hpp"

struct MHD_Connection;
struct MHD_Daemon;

namespace adit::platform {

/// libmicrohttpd on the loop. It answers one GET or HEAD on each connection, and reads no request's body.
class HttpServer {
public:
    static constexpr size_t max_request_bytes = size_t{16} * 1024;

    struct Response {
        unsigned status = 200;
        const char* type = "text/plain; charset=utf-8";
        std::string body;
    };

    /// The path comes without its query.
    using Handler = std::function<Response(std::string_view path)>;

    /// Throws std::system_error if it cannot listen.
    HttpServer(Loop& loop, const Endpoint& address, Listener::Admit admit, Handler handler);

private:
    using Daemon = std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)>;

    Daemon start_daemon();
    void accept(Descriptor socket);
    void work();
    Response respond(std::string_view method, std::string_view path);

    Handler handler_;
    Throttle requests_{ConnectionLimiter::max_requests_a_second, std::chrono::seconds(1)};
    ConnectionLimiter limiter_;
    Listener listener_;
    Daemon daemon_;
    Poll poll_;
    Timer more_work_;
};

}  // namespace adit::platform
