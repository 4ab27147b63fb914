#pragma once

#include "config/alerts.hpp"

namespace adit::config {

/// Returns what to warn of, if anything. Throws std::invalid_argument for a URL that its service is certain
/// to refuse. Neither text repeats the URL.
std::string check_alert_url(AlertTarget::Service service, const WebUrl& url);

}  // namespace adit::config
