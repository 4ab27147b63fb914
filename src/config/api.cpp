#include "config/api.hpp"

#include <algorithm>

#include "platform/format.hpp"
#include "platform/listener.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

constexpr size_t max_allowed = 256;

std::vector<platform::Subnet> read_allowed(const Section& api) {
    const auto texts = api.list("allow");
    if (!texts) return {};
    if (texts->empty()) api.fail("allow", "is empty; list who may ask, or leave the key out for all");
    if (texts->size() > max_allowed) api.fail("allow", formatted("may have {} entries at most", max_allowed));

    std::vector<platform::Subnet> allowed;
    try {
        std::ranges::transform(*texts, std::back_inserter(allowed), platform::Subnet::parse);
    } catch (const std::invalid_argument& error) {
        api.fail("allow", error.what());
    }
    return allowed;
}

}  // namespace

std::string parse_listen_flag(const std::string& value, const char* usual_port) {
    std::string address = platform::trimmed(value);
    if (address == "0" || address.ends_with(":0")) return "";
    if (address.starts_with(':')) address.erase(0, 1);
    if (platform::is_ip_address(address)) address += formatted(":{}", usual_port);
    const platform::Endpoint endpoint = parse_address(address);
    if (!platform::is_ip_address(endpoint.host))
        throw std::invalid_argument("give an IP address, not a name");
    return endpoint.authority();
}

void read_api(const Section& file, const Flags& flags, Config& config) {
    const Section api = file.section("api", {"listen", "ccminer_listen", "allow"});
    const auto address = [&](const char* key) -> std::optional<platform::Endpoint> {
        if (api.name(key).value_or("").empty()) return std::nullopt;
        try {
            const platform::Endpoint endpoint = parse_address(*api.name(key));
            if (platform::is_ip_address(endpoint.host)) return endpoint;
        } catch (const std::invalid_argument& error) {
            api.fail(key, error.what());
        }
        config.warnings.push_back(
            api.place(key) + ": opens no port; give an IP address, or 0.0.0.0 for all, in place of the name");
        return std::nullopt;
    };
    config.api.listen = address("listen");
    config.api.ccminer_listen = address("ccminer_listen");
    if (const auto& flag = flags.api_listen)
        config.api.listen = flag->empty() ? std::nullopt : std::optional(parse_address(*flag));
    if (const auto& flag = flags.ccminer_listen)
        config.api.ccminer_listen = flag->empty() ? std::nullopt : std::optional(parse_address(*flag));

    config.api.allow = read_allowed(api);
    if (!flags.api_allow.empty()) config.api.allow = flags.api_allow;
}

}  // namespace adit::config
