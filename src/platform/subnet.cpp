#include "platform/subnet.hpp"

#include <arpa/inet.h>

#include <cstring>

#include "platform/text.hpp"

namespace adit::platform {
namespace {

constexpr int ipv4_start = 12;
constexpr Subnet::Address ipv4_in_ipv6{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

}  // namespace

Subnet Subnet::parse(const std::string& text) {
    const std::vector<std::string> parts = split(text, '/');
    std::string host = parts.front();
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);

    Subnet subnet{.text = trimmed(text), .address = ipv4_in_ipv6, .prefix_bits = 128};
    const bool is_ipv4 = inet_pton(AF_INET, host.c_str(), &subnet.address[ipv4_start]) == 1;
    const int skipped_bits = is_ipv4 ? 8 * ipv4_start : 0;
    try {
        if (parts.size() == 2)
            subnet.prefix_bits = skipped_bits + parse_number(parts[1], 0, 128 - skipped_bits);
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(
            formatted("in '{}', what follows the slash {}", printable(text, 60), error.what()));
    }
    if (parts.size() > 2 || (!is_ipv4 && inet_pton(AF_INET6, host.c_str(), subnet.address.data()) != 1)) {
        throw std::invalid_argument(
            formatted("'{}' is no IP address, nor a network such as 192.168.1.0/24", printable(text, 60)));
    }
    return subnet;
}

bool Subnet::contains(const Address& other) const {
    for (int bit = 0; bit < prefix_bits; ++bit) {
        if (((address[bit / 8] ^ other[bit / 8]) & (0x80 >> bit % 8)) != 0) return false;
    }
    return true;
}

Subnet::Address peer_address(const Descriptor& socket) {
    union {
        sockaddr any;
        sockaddr_in ipv4;
        sockaddr_in6 ipv6{};
    } peer;
    socklen_t size = sizeof peer;
    getpeername(socket.get(), &peer.any, &size);

    Subnet::Address address = ipv4_in_ipv6;
    if (peer.any.sa_family == AF_INET) {
        std::memcpy(&address[ipv4_start], &peer.ipv4.sin_addr, sizeof peer.ipv4.sin_addr);
    } else {
        std::memcpy(address.data(), &peer.ipv6.sin6_addr, address.size());
    }
    return address;
}

}  // namespace adit::platform
