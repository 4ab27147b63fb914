#pragma once

#include <deque>

#include "config/url.hpp"
#include "platform/backoff.hpp"
#include "platform/http.hpp"

namespace adit::rig {

/// Posts messages in order. One that cannot be delivered is tried again, since the fault may be the network.
class Webhook {
public:
    explicit Webhook(platform::Loop& loop) : loop_(loop) {}

    /// With no URL, nothing is sent.
    void set_target(const std::optional<config::WebUrl>& url, const std::string& proxy);
    void send(std::string json);

    bool is_sending() const { return !waiting_.empty(); }
    bool is_failing() const { return failing_; }

private:
    void post_oldest();
    void answered(const platform::HttpCall::Reply& reply);

    platform::Loop& loop_;
    std::optional<config::WebUrl> url_;
    std::string proxy_;
    std::deque<std::shared_ptr<const std::string>> waiting_;
    std::optional<platform::HttpCall> post_;
    platform::Backoff backoff_;
    platform::Timer retry_timer_{loop_, [this] { post_oldest(); }};
    bool failing_ = false;
};

}  // namespace adit::rig
