#pragma once

#include <vector>

#include "config/url.hpp"

namespace adit::config {

/// One URL of `[alerts]`.
struct AlertTarget {
    /// The names are the keys.
    enum class Service { webhook, discord, slack, telegram, ntfy, heartbeat };

    Service service = Service::webhook;
    std::string name;  ///< The key, with its place in a list of several: "discord 2".
    WebUrl url;

    bool operator==(const AlertTarget&) const = default;
};

/// Who is told of trouble.
struct Alerts {
    std::vector<AlertTarget> targets;

    bool operator==(const Alerts&) const = default;
};

}  // namespace adit::config
