#pragma once

#include <optional>
#include <string>

namespace adit::config {

/// A pool's address as miners take it: [SCHEME://][USER[:PASSWORD]@]HOST[:PORT]. What is wrong with it is
/// left for `parse_pool_url` to say.
struct LineAddress {
    explicit LineAddress(std::string text);

    /// Throws std::invalid_argument if it has another.
    void set_port(const std::string& port);
    /// As `parse_dialect` names it. Throws std::invalid_argument if the scheme asks for another.
    void set_dialect(const std::string& dialect);
    bool is_node() const { return protocol == "http"; }
    std::string url() const;

    std::string protocol = "stratum";  ///< The scheme, without what `tls` says.
    bool tls = false;
    std::optional<std::string> user;
    std::optional<std::string> password;
    std::string rest;  ///< From the host on.
};

}  // namespace adit::config
