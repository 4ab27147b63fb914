#pragma once

#include <string>

#include "platform/descriptor.hpp"
#include "platform/endpoint.hpp"
#include "platform/loop.hpp"

namespace adit::platform {

/// Accepts connections on a listening socket.
class Listener {
public:
    Listener(Loop& loop, Descriptor socket, std::function<void(Descriptor)> on_connection);

    /// Of a TCP socket.
    uint16_t port() const;

private:
    Descriptor socket_;
    Poll poll_;
};

/// As `Endpoint` holds one.
bool is_ip_address(const std::string& host);

// These throw std::system_error.

/// The host must be an IP address, since a look-up would block. Port 0 takes a free one.
Descriptor listen_on_address(const Endpoint& address);

/// For this user alone. Replaces a socket on which nobody listens any more, and no other file.
Descriptor listen_on_path(const std::string& path);

Descriptor connect_to_path(const std::string& path);

/// Who is at the other end of a local socket, as the kernel tells it.
uid_t peer_user(const Descriptor& socket);

}  // namespace adit::platform
