#include "config/api.hpp"

#include "platform/listener.hpp"

namespace adit::config {

void read_api(const Section& file, const Flags& flags, Config& config) {
    const Section api = file.section("api", {"listen", "ccminer_listen"});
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
    if (const auto& flag = flags.ccminer_listen)
        config.api.ccminer_listen = flag->empty() ? std::nullopt : std::optional(parse_address(*flag));
}

}  // namespace adit::config
