#include "rig/alerts/services.hpp"

#include <ctime>

#include "platform/json.hpp"
#include "platform/text.hpp"
#include "platform/version.hpp"
#include "pool/secrets.hpp"

namespace adit::rig::alerts {
namespace {

using namespace std::chrono_literals;
using Reply = platform::HttpCall::Reply;

constexpr Duration call_timeout = 15s;
constexpr size_t max_reply_bytes = size_t{1} << 20;
constexpr size_t max_parsed_bytes = 2000;
constexpr double longest_wait_s = 86400;

constexpr int discord_suppress_embeds = 1 << 2;
constexpr double ntfy_daily_quota_code = 42908;

struct Advice {
    Service service;
    long status;
    std::string_view words;  ///< In the reply.
    std::string_view text;
};

/// The first that fits is given.
constexpr Advice advice_table[] = {
    {Service::discord, 400, "", "for a forum channel, add ?thread_id= to the URL"},
    {Service::discord, 401, "", "the webhook's token is wrong; copy its URL again"},
    {Service::discord, 404, "", "the webhook has been deleted, or its URL is wrong"},
    {Service::slack, 403, "", "the webhook's token is wrong, or it may not post in that channel"},
    {Service::slack, 404, "", "the webhook or its channel has been removed, or the URL is wrong"},
    {Service::slack, 410, "", "the channel is archived"},
    {Service::telegram, 400, "migrate_to_chat_id", "the group has become a supergroup, with another chat_id"},
    {Service::telegram, 400, "", "check chat_id, and that the bot is in that chat or has been sent /start"},
    {Service::telegram, 401, "", "the bot's token is wrong"},
    {Service::telegram, 403, "", "the bot has been blocked, or removed from the chat"},
    {Service::telegram, 404, "", "the URL or the bot's token is wrong"},
    {Service::ntfy, 401, "", "the login or token in the URL is wrong"},
    {Service::ntfy, 403, "", "the topic needs a login or token that may write to it"},
    {Service::ntfy, 404, "", "the URL must end in the topic"},
    {Service::ntfy, 429, "42908", "the day's quota of messages is used up"},
    {Service::heartbeat, 404, "", "the monitor has no such check"}};

std::string refusal_text(Service service, const Reply& reply) {
    std::string text = formatted("it answered with status {}", reply.status);
    if (reply.status / 100 == 3) return text + "; use the URL that it redirects to";
    for (const Advice& advice : advice_table) {
        if (advice.service == service && advice.status == reply.status &&
            reply.body.find(advice.words) != std::string::npos)
            return formatted("{}; {}", text, advice.text);
    }
    return text;
}

std::string header_of(const Reply& reply, const std::string& name) {
    const auto found = reply.headers.find(name);
    return found != reply.headers.end() ? found->second : "";
}

/// The longest that any of the services' ways of saying it asks for.
Duration asked_wait(Service service, const Reply& reply) {
    double wait_s = 0;
    const auto take = [&wait_s](double seconds) { wait_s = seconds > wait_s ? seconds : wait_s; };
    if (header_of(reply, "x-ratelimit-remaining") == "0")
        take(std::strtod(header_of(reply, "x-ratelimit-reset-after").c_str(), nullptr));
    if (reply.status == 429 || reply.status == 503) {
        const std::string after = header_of(reply, "retry-after");
        const bool is_date = after.find(':') != std::string::npos;
        take(is_date ? std::difftime(curl_getdate(after.c_str(), nullptr), std::time(nullptr))
                     : std::strtod(after.c_str(), nullptr));

        const auto body = nlohmann::json::parse(reply.body.substr(0, max_parsed_bytes), nullptr, false);
        const auto number_at = [&body](const char* path) {
            const nlohmann::json::json_pointer place(path);
            return body.contains(place) && body[place].is_number() ? body[place].get<double>() : 0;
        };
        take(number_at("/retry_after"));
        take(number_at("/parameters/retry_after"));
        // It names no time, and starts anew once a day.
        if (service == Service::ntfy && number_at("/code") == ntfy_daily_quota_code) take(to_seconds(1h));
    }
    return from_seconds(std::min(wait_s, longest_wait_s));
}

Outcome::Kind kind_of(Service service, long status) {
    using Kind = Outcome::Kind;
    if (status / 100 == 2) return Kind::delivered;
    if (status == 429) return Kind::limited;
    if (status == 408 || status >= 500) return Kind::failed;
    const bool is_hook = service == Service::discord || service == Service::slack;
    return is_hook && status == 404 ? Kind::deleted : Kind::refused;
}

}  // namespace

Rules rules_of(Service service) {
    switch (service) {
        // Slack and Telegram take a message a second, and Telegram 20 a minute in a group, from all rigs
        // together.
        case Service::discord: return {2000, 2s, 10min};
        case Service::slack: return {4000, 2s, 10min};
        case Service::telegram: return {4096, 3s, 10min};
        // At 4096 bytes it becomes an attachment. ntfy.sh takes 250 messages a day from one address.
        case Service::ntfy: return {4000, 5s, 1h};
        // Healthchecks takes 5 a minute.
        case Service::heartbeat: return {0, 15s};
        case Service::webhook: break;
    }
    return {};
}

platform::HttpCall::Request request_for(const config::AlertTarget& target, const std::string& text) {
    using nlohmann::json;
    platform::HttpCall::Request request{
        .url = target.url.whole, .timeout = call_timeout, .max_reply_bytes = max_reply_bytes};
    std::string body = text;
    switch (target.service) {
        case Service::heartbeat: return request;
        case Service::webhook: break;
        case Service::discord:
            request.headers.push_back(formatted("User-Agent: DiscordBot (adit, {})", version));
            body = platform::json_line({{"content", text},
                                        {"allowed_mentions", {{"parse", json::array()}}},
                                        {"flags", discord_suppress_embeds}});
            break;
        case Service::slack:
            body = platform::json_line(
                {{"text", text}, {"mrkdwn", false}, {"unfurl_links", false}, {"unfurl_media", false}});
            break;
        case Service::telegram:
            // The server joins this to the URL's chat_id.
            body = platform::json_line({{"text", text}, {"link_preview_options", {{"is_disabled", true}}}});
            break;
        case Service::ntfy:
            // Its headers are commands, so no name goes there. The URL can give a title and a priority.
            request.headers = {"Content-Type: text/plain; charset=utf-8", "X-Markdown: no"};
            break;
    }
    request.body = std::make_shared<const std::string>(std::move(body));
    return request;
}

Outcome outcome_of(const config::AlertTarget& target, const Reply& reply) {
    if (reply.status < 200) {
        const std::string& url = target.url.whole;
        const pool::Secrets secrets("", "", url.substr(url.find('/', url.find("//") + 2)));
        return {.kind = reply.was_sent ? Outcome::Kind::unanswered : Outcome::Kind::failed,
                .why = secrets.hidden(reply.failure.value_or("no answer"))};
    }
    const Outcome::Kind kind = kind_of(target.service, reply.status);
    return {kind, asked_wait(target.service, reply),
            kind == Outcome::Kind::delivered ? "" : refusal_text(target.service, reply)};
}

}  // namespace adit::rig::alerts
