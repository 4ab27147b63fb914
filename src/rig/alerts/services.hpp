// What each service takes, and what its answers mean.
#pragma once

#include "config/alerts.hpp"
#include "platform/http.hpp"

namespace adit::rig::alerts {

using Service = config::AlertTarget::Service;

/// Whether it takes messages for people.
inline bool is_chat(Service service) {
    return service != Service::webhook && service != Service::heartbeat;
}

struct Rules {
    size_t max_bytes = 0;  ///< Of a message. No service counts more characters than a text has bytes.
    Duration least_gap{};  ///< Between two tries.
    Duration long_gap{};   ///< What the gap between messages grows to while they keep coming.
};

Rules rules_of(Service service);

/// `text` is a message from `compose`, or the JSON for a webhook. A heartbeat has none.
platform::HttpCall::Request request_for(const config::AlertTarget& target, const std::string& text);

struct Outcome {
    enum class Kind {
        delivered,
        failed,      ///< It may pass.
        unanswered,  ///< It went out, and may have been delivered.
        limited,     ///< Too many requests.
        refused,     ///< It will not pass unless somebody does something.
        deleted,     ///< The service asks that the URL is never used again.
    };

    Kind kind = Kind::delivered;
    Duration wait{};  ///< That the service asks for.
    std::string why;  ///< With nothing of the URL's path, and none of the reply's words, which may repeat it.
};

Outcome outcome_of(const config::AlertTarget& target, const platform::HttpCall::Reply& reply);

}  // namespace adit::rig::alerts
