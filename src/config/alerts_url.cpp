#include "config/alerts_url.hpp"

#include <algorithm>
#include <stdexcept>

#include "platform/text.hpp"

namespace adit::config {
namespace {

using AlertService = AlertTarget::Service;

/// In lower case.
struct UrlParts {
    std::string host;
    std::vector<std::string> path;
    std::vector<std::string> query;  ///< KEY=VALUE each.

    explicit UrlParts(const WebUrl& url) {
        const size_t host_start = url.shown.find("//") + 2;
        host = url.shown.substr(host_start, url.shown.rfind(':') - host_start);
        const std::string whole = platform::lower_case(url.whole.substr(0, url.whole.find('#')));
        const std::string rest = whole.substr(whole.find('/', host_start) + 1);
        const size_t mark = rest.find('?');
        path = platform::split(rest.substr(0, mark), '/');
        if (mark != std::string::npos) query = platform::split(rest.substr(mark + 1), '&');
    }

    bool sets(const std::string& key) const {
        return std::ranges::any_of(
            query, [&](const std::string& pair) { return pair.starts_with(key + '=') && pair != key + '='; });
    }
};

bool is_id(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string discord_fault(const UrlParts& url) {
    const auto hooks = std::ranges::find(url.path, "webhooks");
    const auto after = url.path.end() - hooks - (url.path.back().empty() ? 1 : 0);
    const bool fits = url.path.front() == "api" && after == 3 && is_id(hooks[1]);
    return fits ? "" : "must look like https://discord.com/api/webhooks/ID/TOKEN";
}

std::string slack_fault(const UrlParts& url) {
    const bool fits = url.path.size() >= 4 && url.path.front() == "services";
    return fits ? ""
                : "must be that of an incoming webhook, like https://hooks.slack.com/services/TEAM/BOT/TOKEN";
}

std::string telegram_fault(const UrlParts& url) {
    const auto is_bot = [](const std::string& part) { return part.starts_with("bot") && part != "bot"; };
    if (url.path.back() != "sendmessage" || std::ranges::none_of(url.path, is_bot))
        return "must look like https://api.telegram.org/botTOKEN/sendMessage?chat_id=ID";
    if (!url.sets("chat_id")) return "names no chat; end it in ?chat_id=ID";
    // The URL's would win over those of the message.
    return url.sets("text") || url.sets("parse_mode") ? "must not set text or parse_mode" : "";
}

std::string ntfy_fault(const UrlParts& url) {
    constexpr size_t longest_topic = 64;
    const std::string& topic = url.path.back();
    const bool fits = !topic.empty() && topic.size() <= longest_topic &&
                      topic.find_first_not_of("-_abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos;
    return fits ? "" : "must end in the topic, which has up to 64 letters, digits, - and _";
}

struct KnownService {
    AlertService service;
    std::string_view key;
    std::string_view domain;
    std::string (*fault_of)(const UrlParts&);
    bool can_be_self_hosted;  ///< With URLs of the same form.
};

constexpr KnownService known_services[] = {
    {AlertService::discord, "discord", "discord.com", discord_fault, false},
    {AlertService::discord, "discord", "discordapp.com", discord_fault, false},
    {AlertService::slack, "slack", "slack.com", slack_fault, false},
    {AlertService::telegram, "telegram", "telegram.org", telegram_fault, true},
    {AlertService::ntfy, "ntfy", "ntfy.sh", ntfy_fault, true}};

}  // namespace

std::string check_alert_url(AlertService service, const WebUrl& url) {
    const UrlParts parts(url);
    for (const KnownService& known : known_services) {
        if (parts.host != known.domain && !parts.host.ends_with("." + std::string(known.domain))) continue;
        if (known.service != service) {
            // These two keys take any URL.
            std::string text = formatted("belongs under alerts.{}", known.key);
            if (service == AlertService::webhook || service == AlertService::heartbeat) return text;
            throw std::invalid_argument(text);
        }
        // Anybody on the way could read its token.
        if (service != AlertService::ntfy && !url.shown.starts_with("https:"))
            throw std::invalid_argument("must start with https://");
        if (const std::string fault = known.fault_of(parts); !fault.empty())
            throw std::invalid_argument(fault);
        return "";
    }
    // Another host may be a relay, with URLs of its own.
    const auto* own = std::ranges::find(known_services, service, &KnownService::service);
    return own != std::end(known_services) && own->can_be_self_hosted ? own->fault_of(parts) : "";
}

}  // namespace adit::config
