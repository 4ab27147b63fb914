#pragma once

#include <string>

#include "platform/descriptor.hpp"
#include "platform/endpoint.hpp"
#include "platform/loop.hpp"

namespace adit::platform {

/// Accepts connections on a listening socket.
class Listener {
public:
    /// Whether to serve a connection. One that is refused is closed before a byte is read.
    using Admit = std::function<bool(const Descriptor&)>;

    Listener(Loop& loop, Descriptor socket, std::function<void(Descriptor)> on_connection, Admit admit = {});

    /// Of a TCP socket.
    uint16_t port() const;

private:
    Descriptor socket_;
    Poll poll_;
};

/// As `Endpoint` holds one.
bool is_ip_address(const std::string& host);

/// Whether it is a local socket on which nobody listens any more.
bool is_abandoned_socket(const std::string& path);

// These throw std::system_error.

/// The host must be an IP address, since a look-up would block. Port 0 takes a free one.
Descriptor listen_on_address(const Endpoint& address);

/// For this user alone. Replaces a socket on which nobody listens any more, and no other file.
Descriptor listen_on_path(const std::string& path);

Descriptor connect_to_path(const std::string& path);

/// Who is at the other end of a local socket, as the kernel reports it.
uid_t peer_user(const Descriptor& socket);

}  // namespace adit::platform
