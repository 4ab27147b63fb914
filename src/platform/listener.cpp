#include "platform/listener.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <filesystem>
#include <optional>
#include <system_error>

namespace adit::platform {
namespace {

constexpr int socket_type = SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK;
constexpr int backlog = 512;

int checked(int result, const std::string& doing) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + doing);
    return result;
}

sockaddr_un unix_address(const std::string& path) {
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    if (path.size() >= sizeof address.sun_path) check_uv(UV_ENAMETOOLONG, "use " + path + " as a socket");
    path.copy(address.sun_path, path.size());
    return address;
}

std::optional<sockaddr_storage> ip_address(const Endpoint& endpoint) {
    const std::string& host = endpoint.host;
    sockaddr_storage address{};
    const int status =
        host.starts_with('[')
            ? uv_ip6_addr(host.substr(1, host.size() - 2).c_str(), endpoint.port,
                          reinterpret_cast<sockaddr_in6*>(&address))
            : uv_ip4_addr(host.c_str(), endpoint.port, reinterpret_cast<sockaddr_in*>(&address));
    return status == 0 ? std::optional(address) : std::nullopt;
}

template <class Address>
void bind_and_listen(const Descriptor& socket, const Address& address, const std::string& name) {
    checked(bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
            "listen on " + name);
    checked(listen(socket.get(), backlog), "listen on " + name);
}

}  // namespace

Listener::Listener(Loop& loop, Descriptor socket, std::function<void(Descriptor)> on_connection, Admit admit)
    : socket_(std::move(socket)),
      poll_(
          loop, socket_.get(),
          [this, on_connection = std::move(on_connection), admit = std::move(admit)](Poll::Ready /*ready*/) {
              Descriptor peer(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
              if (peer.get() >= 0 && (!admit || admit(peer))) on_connection(std::move(peer));
          }) {
    poll_.watch({.readable = true, .writable = false});
}

uint16_t Listener::port() const {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    checked(getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size), "find a socket's port");
    return ntohs(address.sin_port);
}

bool is_ip_address(const std::string& host) {
    return ip_address({host}).has_value();
}

Descriptor listen_on_address(const Endpoint& address) {
    const std::string name = address.authority();
    const sockaddr_storage bound = ip_address(address).value();
    Descriptor socket(checked(::socket(bound.ss_family, socket_type, 0), "listen on " + name));
    // Else the connections of the miner before would hold the port for a minute.
    const int on = 1;
    checked(setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on), "listen on " + name);
    bind_and_listen(socket, bound, name);
    return socket;
}

bool is_abandoned_socket(const std::string& path) {
    try {
        connect_to_path(path);
        return false;
    } catch (const std::system_error& error) {
        return error.code() == std::errc::connection_refused && std::filesystem::is_socket(path);
    }
}

Descriptor listen_on_path(const std::string& path) {
    if (is_abandoned_socket(path)) unlink(path.c_str());
    Descriptor socket(checked(::socket(AF_UNIX, socket_type, 0), "make a socket"));
    // The file takes the socket's mode, so it is never open to others.
    checked(fchmod(socket.get(), S_IRUSR | S_IWUSR), "protect " + path);
    bind_and_listen(socket, unix_address(path), path);
    return socket;
}

Descriptor connect_to_path(const std::string& path) {
    const sockaddr_un address = unix_address(path);
    Descriptor socket(checked(::socket(AF_UNIX, socket_type, 0), "make a socket"));
    checked(connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
            "connect to " + path);
    return socket;
}

uid_t peer_user(const Descriptor& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    checked(getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size), "tell who has connected");
    return peer.uid;
}

}  // namespace adit::platform
