#include "config/url.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <memory>
#include <set>
#include <stdexcept>

#include "platform/text.hpp"

namespace adit::config {
namespace {

/// What comes before the + of a scheme.
struct StratumProtocol {
    std::string_view name;
    std::string_view dialect;
};

constexpr StratumProtocol stratum_protocols[] = {{"stratum", ""},
                                                 {"stratum2", "ethereum_stratum"},
                                                 {"ethstratum", "ethereum_stratum"},
                                                 {"ethproxy", "eth_proxy"}};

class Url {
public:
    Url(const std::string& text, const std::string& example) {
        const CURLUcode code =
            curl_url_set(handle_.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME);
        if (code == CURLUE_BAD_PORT_NUMBER || part(CURLUPART_PORT) == "0") {
            throw std::invalid_argument("the port must be a number from 1 to 65535");
        }
        if (code != CURLUE_OK || text.find("://") == std::string::npos)
            throw std::invalid_argument("must look like " + example);
    }

    /// Empty if it has none.
    std::string part(CURLUPart which, unsigned flags = 0) const {
        char* text = nullptr;
        curl_url_get(handle_.get(), which, &text, flags);
        const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
        return text != nullptr ? text : "";
    }

    platform::Endpoint endpoint(bool tls) const {
        const std::string port = part(CURLUPART_PORT, CURLU_DEFAULT_PORT);
        if (port.empty()) throw std::invalid_argument("has no port; add one after a colon, as in :3333");
        return {.host = platform::canonical_host(part(CURLUPART_HOST)),
                .port = static_cast<uint16_t>(std::stoi(port)),
                .tls = tls};
    }

private:
    std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle_{curl_url(), curl_url_cleanup};
};

}  // namespace

PoolUrl parse_pool_url(std::string_view url) {
    const Url parsed(platform::trimmed(url), "stratum+tcp://pool.example:3333");
    const std::string scheme = parsed.part(CURLUPART_SCHEME);
    const bool is_node = scheme == "http" || scheme == "https";
    const std::vector<std::string> parts = platform::split(scheme, '+');
    const auto* protocol = std::ranges::find(stratum_protocols, parts.front(), &StratumProtocol::name);
    const bool tls = scheme == "https" || parts.back() == "ssl" || parts.back() == "tls";
    if (!is_node &&
        (parts.size() != 2 || protocol == std::end(stratum_protocols) || (!tls && parts.back() != "tcp")))
        throw std::invalid_argument(
            "must start with stratum+tcp:// or stratum+ssl://, or for a node with http:// or https://");
    if (!parsed.part(CURLUPART_USER).empty() || !parsed.part(CURLUPART_PASSWORD).empty()) {
        throw std::invalid_argument("give the user and the password on their own, not in the URL");
    }
    if (!is_node) return {parsed.endpoint(tls), {}, protocol->dialect};
    const std::string query = parsed.part(CURLUPART_QUERY);
    return {parsed.endpoint(tls), parsed.part(CURLUPART_PATH) + (query.empty() ? "" : "?" + query)};
}

WebUrl parse_web_url(std::string_view url) {
    const Url parsed(platform::trimmed(url), "https://alerts.example/hook");
    const std::string scheme = parsed.part(CURLUPART_SCHEME);
    if (scheme != "http" && scheme != "https")
        throw std::invalid_argument("must start with https:// or http://");
    return {parsed.part(CURLUPART_URL), parsed.endpoint(scheme == "https").web_origin() + "/***"};
}

platform::Endpoint parse_address(std::string_view address) {
    const bool only_port = address.find_first_not_of("0123456789") == std::string_view::npos;
    const Url parsed((only_port ? "tcp://localhost:" : "tcp://") + std::string(address), "127.0.0.1:4067");
    // A scheme would be read as the host, and the rest as a path.
    if (address.find("//") != std::string_view::npos)
        throw std::invalid_argument("must look like 127.0.0.1:4067");
    platform::Endpoint endpoint = parsed.endpoint(false);
    if (endpoint.host == "localhost") endpoint.host = "127.0.0.1";
    return endpoint;
}

std::string parse_proxy_url(std::string_view url) {
    const std::string text = platform::trimmed(url);
    if (text.empty()) return "";
    const Url parsed(text, "socks5h://proxy.example:1080");
    if (!std::set<std::string>{"socks5", "socks5h", "http"}.contains(parsed.part(CURLUPART_SCHEME))) {
        throw std::invalid_argument("must start with socks5h://, socks5:// or http://");
    }
    return parsed.part(CURLUPART_URL);
}

std::string without_credentials(const std::string& proxy) {
    if (proxy.empty()) return "";
    const Url parsed(proxy, "");
    const bool has_credentials =
        !parsed.part(CURLUPART_USER).empty() || !parsed.part(CURLUPART_PASSWORD).empty();
    const std::string port = parsed.part(CURLUPART_PORT);
    return parsed.part(CURLUPART_SCHEME) + "://" + (has_credentials ? "***@" : "") +
           parsed.part(CURLUPART_HOST) + (port.empty() ? "" : ":" + port);
}

}  // namespace adit::config
