#include "config/alerts_section.hpp"

#include <nlohmann/json.hpp>

namespace adit::config {

void read_alerts(const Section& file, Config& config) {
    config.alerts.webhook = file.section("alerts", {"webhook"}).parsed("webhook", parse_web_url);
}

nlohmann::ordered_json alerts_json(const Alerts& alerts) {
    return {{"webhook", alerts.webhook ? alerts.webhook->shown : ""}};
}

}  // namespace adit::config
