#pragma once

#include <string>
#include <vector>

namespace adit::pool {

/// What a pool or a node is told in confidence, and may echo: as it is, in part, or escaped for JSON, HTML or
/// a URL, also more than once.
class Secrets {
public:
    Secrets() = default;

    /// `path` is that of a node's URL, with its query.
    Secrets(const std::string& user, const std::string& password, std::string_view path = "");

    /// With "***" for each secret.
    std::string hidden(std::string_view text) const;

    /// A pool's or a node's words, made safe to show: short, in printable ASCII, in quotes, and with no
    /// secret.
    std::string quoted(std::string_view words) const;

private:
    void add(std::string_view secret);

    std::vector<std::string> secrets_;  ///< Unescaped.
};

}  // namespace adit::pool
