#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "platform/descriptor.hpp"

namespace adit::platform {

/// A range of IP addresses.
struct Subnet {
    /// An IPv4 address is held in IPv6's form, as a socket that serves both gives it.
    using Address = std::array<uint8_t, 16>;

    /// "192.168.1.0/24", "fd00::/8", or one address. Throws std::invalid_argument.
    static Subnet parse(const std::string& text);

    bool contains(const Address& other) const;
    bool operator==(const Subnet&) const = default;

    std::string text;
    Address address{};
    int prefix_bits = 0;
};

/// Of the other end of a TCP connection. All zeros if that has gone.
Subnet::Address peer_address(const Descriptor& socket);

}  // namespace adit::platform
