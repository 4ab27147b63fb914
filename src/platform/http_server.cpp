#include "platform/http_server.hpp"

#include <microhttpd.h>

#include <system_error>

namespace adit::platform {
namespace {

/// A page may run its own script and ask its own origin. It can load nothing, and turn no text into markup.
constexpr const char* content_policy =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

MHD_Result queue_response(MHD_Connection* connection, HttpServer::Response response) {
    const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> queued(
        MHD_create_response_from_buffer(response.body.size(), response.body.data(), MHD_RESPMEM_MUST_COPY),
        MHD_destroy_response);
    if (!queued) return MHD_NO;
    for (const auto& [name, value] : {std::pair{"Content-Type", response.type},
                                      {"Allow", "GET, HEAD"},
                                      {"Cache-Control", "no-store"},
                                      {"Connection", "close"},
                                      {"Content-Security-Policy", content_policy},
                                      {"X-Content-Type-Options", "nosniff"}})
        MHD_add_response_header(queued.get(), name, value);
    return MHD_queue_response(connection, response.status, queued.get());
}

void track_connection(void* limiter, MHD_Connection* connection, void** /*context*/,
                      MHD_ConnectionNotificationCode event) noexcept {
    const int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    auto& open = *static_cast<ConnectionLimiter*>(limiter);
    event == MHD_CONNECTION_NOTIFY_STARTED ? open.begin(socket) : open.end(socket);
}

}  // namespace

HttpServer::HttpServer(Loop& loop, const Endpoint& address, Listener::Admit admit, Handler handler)
    : handler_(std::move(handler)),
      limiter_(loop),
      listener_(
          loop, listen_on_address(address), [this](Descriptor socket) { accept(std::move(socket)); },
          std::move(admit)),
      daemon_(start_daemon()),
      poll_(loop, MHD_get_daemon_info(daemon_.get(), MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
            [this](Poll::Ready /*ready*/) { work(); }),
      more_work_(loop, [this] { work(); }) {
    poll_.watch({.readable = true, .writable = false});
}

/// The library is handed its connections, since at its own limit it would turn away the newest.
HttpServer::Daemon HttpServer::start_daemon() {
    const MHD_AccessHandlerCallback answer = [](void* server, MHD_Connection* connection, const char* path,
                                                const char* method, const char* /*version*/,
                                                const char* /*body*/, size_t* /*body_size*/,
                                                void** /*context*/) noexcept {
        try {
            return queue_response(connection, static_cast<HttpServer*>(server)->respond(method, path));
        } catch (const std::exception&) {
            return MHD_NO;
        }
    };
    Daemon daemon(MHD_start_daemon(MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET, 0, nullptr, nullptr, answer,
                                   this, MHD_OPTION_CONNECTION_MEMORY_LIMIT, max_request_bytes,
                                   MHD_OPTION_NOTIFY_CONNECTION, track_connection, &limiter_, MHD_OPTION_END),
                  MHD_stop_daemon);
    if (!daemon) throw std::system_error(errno, std::generic_category(), "cannot start the HTTP server");
    return daemon;
}

void HttpServer::accept(Descriptor socket) {
    sockaddr_storage storage{};
    auto* peer = reinterpret_cast<sockaddr*>(&storage);
    socklen_t size = sizeof storage;
    if (getpeername(socket.get(), peer, &size) != 0) return;
    MHD_add_connection(daemon_.get(), socket.release(), peer, size);
    work();
}

void HttpServer::work() {
    MHD_run(daemon_.get());
    MHD_UNSIGNED_LONG_LONG wait_ms = 0;
    // Never at once: some versions of libuv would run the timer again before anything else.
    if (MHD_get_timeout(daemon_.get(), &wait_ms) == MHD_YES)
        more_work_.start(std::chrono::milliseconds(wait_ms + 1));
}

HttpServer::Response HttpServer::respond(std::string_view method, std::string_view path) {
    if (!requests_.allow(Clock::now()))
        return {.status = MHD_HTTP_TOO_MANY_REQUESTS, .body = "too many requests; try again in a second\n"};
    if (method != "GET" && method != "HEAD")
        return {.status = MHD_HTTP_METHOD_NOT_ALLOWED, .body = "this port is read-only\n"};
    return handler_(path);
}

}  // namespace adit::platform
