#include "pool/settings.hpp"

#include "pool/dialect.hpp"

namespace adit::pool {

bool is_personalization(std::string_view text) {
    return text.size() == 8 &&
           std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

bool Settings::reads_key(std::string_view key) const {
    return key == "dialect" ? algorithm->dialects().size() > 1
                            : std::ranges::count(algorithm->pool_keys, key) > 0;
}

std::string Settings::url() const {
    if (!node) return (endpoint.tls ? "stratum+ssl://" : "stratum+tcp://") + endpoint.authority();
    return endpoint.web_origin() + (node->path == "/" ? "" : "/***");
}

}  // namespace adit::pool
