#include "config/alerts_section.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "config/alerts_url.hpp"
#include "platform/format.hpp"

namespace adit::config {
namespace {

constexpr size_t max_urls_of_a_service = 8;

/// In the order of `AlertTarget::Service`.
const Section::Keys& alert_keys() {
    static const Section::Keys keys = {"webhook", "discord", "slack", "telegram", "ntfy", "heartbeat"};
    return keys;
}

void read_targets(const Section& alerts, AlertTarget::Service service, Config& config) {
    const std::string_view key = alert_keys().at(static_cast<size_t>(service));
    if (!alerts.has(key)) return;
    if (alerts.is_number(key)) alerts.fail(key, "must be a URL in quotes, or a list of them");
    const std::vector<std::string> texts =
        alerts.is_text(key) ? std::vector{*alerts.text(key)} : *alerts.list(key);
    if (texts.size() > max_urls_of_a_service)
        alerts.fail(key, formatted("has more than {} URLs", max_urls_of_a_service));
    std::vector<AlertTarget>& targets = config.alerts.targets;
    for (size_t i = 0; i < texts.size(); ++i) {
        const bool is_alone = texts.size() == 1;
        const std::string which = is_alone ? "" : formatted("URL {} ", i + 1);
        try {
            const WebUrl url = parse_web_url(texts[i]);
            std::string warning = check_alert_url(service, url);
            const auto is_same = [&](const AlertTarget& other) {
                return other.service == service && other.url == url;
            };
            if (std::ranges::any_of(targets, is_same)) {
                warning = "is there twice, and is used once";
            } else {
                targets.push_back(
                    {service, is_alone ? std::string(key) : formatted("{} {}", key, i + 1), url});
            }
            if (!warning.empty())
                config.warnings.push_back(formatted("{}: {}{}", alerts.place(key), which, warning));
        } catch (const std::invalid_argument& error) {
            alerts.fail(key, which + error.what());
        }
    }
}

}  // namespace

void read_alerts(const Section& file, Config& config) {
    const Section alerts = file.section("alerts", alert_keys());
    for (size_t i = 0; i < alert_keys().size(); ++i)
        read_targets(alerts, static_cast<AlertTarget::Service>(i), config);
}

nlohmann::ordered_json alerts_json(const Alerts& alerts) {
    nlohmann::ordered_json lists;
    for (const std::string_view key : alert_keys()) lists[key] = nlohmann::ordered_json::array();
    for (const AlertTarget& target : alerts.targets)
        lists[alert_keys().at(static_cast<size_t>(target.service))].push_back(target.url.shown);
    // Scripts read this one as text.
    nlohmann::ordered_json& webhook = lists["webhook"];
    if (webhook.size() < 2) webhook = webhook.empty() ? "" : webhook.front().get<std::string>();
    return lists;
}

}  // namespace adit::config
