#include <map>

#include "api/status_json.hpp"
#include "cli/fleet_report.hpp"
#include "cli/session.hpp"
#include "config/url.hpp"
#include "platform/http.hpp"
#include "platform/json.hpp"
#include "platform/text.hpp"

namespace adit::cli {
namespace {

constexpr const char* default_api_port = ":4067";
constexpr size_t max_status_bytes = size_t{1} << 20;

/// A call takes up to five descriptors, and a process often may have 1,024.
constexpr size_t max_calls_at_once = 128;

/// A URL may have a path, as behind a proxy, and may be that of the page or of the status.
std::string status_url_of(const std::string& address) {
    if (address.find("://") != std::string::npos) {
        const config::PoolUrl url = config::parse_pool_url(address);
        if (!url.node_path) throw std::invalid_argument("not HTTP");
        std::string path = url.node_path->substr(0, url.node_path->find('?'));
        if (!path.ends_with("/status")) path += path.ends_with('/') ? "status" : "/status";
        return url.endpoint.web_origin() + path;
    }
    if (address.find('@') != std::string::npos) throw std::invalid_argument("has a login");
    std::string authority = address.substr(0, address.find('/'));
    if (std::ranges::count(authority, ':') > 1) authority = platform::canonical_host(authority);
    const bool is_port = authority.find_first_not_of("0123456789") == std::string::npos;
    if (!is_port && (authority.ends_with(']') || authority.find(':') == std::string::npos))
        authority += default_api_port;
    return config::parse_address(authority).web_origin() + "/status";
}

std::string checked_status_url(const std::string& address) {
    try {
        return status_url_of(address);
    } catch (const std::invalid_argument&) {
        if (address.find('@') != std::string::npos)
            throw config::Error("a rig's address takes no user or password");
        throw config::Error(formatted(
            "'{}' is no rig's address; give HOST, HOST:PORT with a port from 1 to 65535, or an http:// URL",
            platform::printable(address, 100)));
    }
}

/// Anything may be listening there, so no more is taken than a rig of some hundred cards could say.
std::optional<rig::Snapshot> status_in(const std::string& body) {
    using Event = nlohmann::json::parse_event_t;
    size_t containers = 0;
    const auto check = [&](int /*depth*/, Event event, const nlohmann::json& value) {
        containers += event == Event::object_start || event == Event::array_start ? 1 : 0;
        if (containers > 1000 || (value.is_number() && std::abs(value.get<double>()) > 1e30))
            throw std::out_of_range("too much");
        return true;
    };
    try {
        if (!nlohmann::json::parse(body, check).contains("devices")) return std::nullopt;
        rig::Snapshot status = api::parse_status(body);
        if (!status.version.empty() && !status.state.empty()) return status;
        return std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void take_reply(const platform::HttpCall::Reply& reply, RigAnswer& rig) {
    if (reply.failure) {
        rig.error = *reply.failure;
    } else if (reply.status != 200) {
        rig.error = formatted("it answers with HTTP status {}", reply.status);
    } else {
        rig.status = status_in(reply.body);
        if (!rig.status) rig.error = "what it answers is no status of adit";
    }
}

void ask_rigs(const std::vector<std::string>& urls, Duration timeout, std::vector<RigAnswer>& rigs) {
    platform::Loop loop;
    std::map<size_t, platform::HttpCall> calls;
    size_t asked = 0;
    platform::Timer ask_more(loop, [&] {
        for (; asked < urls.size() && calls.size() < max_calls_at_once; ++asked) {
            const platform::HttpCall::Request request{
                .url = urls[asked], .timeout = timeout, .max_reply_bytes = max_status_bytes};
            calls.try_emplace(asked, loop, request, platform::Route{},
                              [&, place = asked](const platform::HttpCall::Reply& reply) {
                                  take_reply(reply, rigs[place]);
                                  calls.erase(place);
                                  ask_more.start({});
                              });
        }
        if (calls.empty()) loop.stop();
    });
    ask_more.start({});
    loop.run();
}

}  // namespace

int fleet(const Options& options) {
    std::vector<std::string> urls;
    std::vector<RigAnswer> rigs;
    for (const std::string& given : options.rigs) {
        const std::string address = platform::trimmed(given);
        const std::string url = checked_status_url(address);
        // A rig that is named twice counts once.
        if (std::ranges::count(urls, url) > 0) continue;
        urls.push_back(url);
        rigs.push_back({.address = address});
    }
    ask_rigs(urls, from_seconds(options.timeout_s), rigs);

    for (const std::string& line : options.json ? std::vector{fleet_json(rigs)} : fleet_table(rigs))
        print(line + '\n');
    return std::ranges::all_of(rigs, &RigAnswer::is_well) ? 0 : 1;
}

}  // namespace adit::cli
