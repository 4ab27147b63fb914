#include "pool/settings.hpp"

namespace adit::pool {

std::string Settings::url() const {
    if (!node) return (endpoint.tls ? "stratum+ssl://" : "stratum+tcp://") + endpoint.authority();
    return endpoint.web_origin() + (node->path == "/" ? "" : "/***");
}

}  // namespace adit::pool
