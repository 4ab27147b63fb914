// These throw std::invalid_argument, whose text never repeats the URL: it may hold a password.
#pragma once

#include <optional>
#include <string_view>

#include "platform/endpoint.hpp"

namespace adit::config {

struct PoolUrl {
    platform::Endpoint endpoint;
    std::optional<std::string> node_path;  ///< Only for http and https.
    std::string_view dialect;  ///< That the scheme asks for, as ethproxy+tcp does. Empty for none.
};

PoolUrl parse_pool_url(std::string_view url);

struct WebUrl {
    std::string whole;  ///< A secret, since its path often holds a key.
    std::string shown;

    bool operator==(const WebUrl&) const = default;
};

WebUrl parse_web_url(std::string_view url);

/// HOST:PORT to listen on. A port alone, like localhost, means 127.0.0.1.
platform::Endpoint parse_address(std::string_view address);

/// Checks it, and returns it as libcurl takes it. An empty one means no proxy.
std::string parse_proxy_url(std::string_view url);

/// Of a proxy that has been parsed.
std::string without_credentials(const std::string& proxy);

}  // namespace adit::config
