#include "rig/incidents/webhook.hpp"

#include "platform/log.hpp"

namespace adit::rig {
namespace {

constexpr size_t max_waiting_alerts = 50;
constexpr Duration alert_timeout = std::chrono::seconds(15);
constexpr size_t max_alert_reply_bytes = size_t{1} << 20;

/// Any other refusal would only come again.
bool may_pass(long status) {
    return status == 408 || status == 429 || status >= 500;
}

}  // namespace

void Webhook::set_target(const std::optional<config::WebUrl>& url, const std::string& proxy) {
    if (url == url_ && proxy == proxy_) return;
    url_ = url;
    proxy_ = proxy;
    failing_ = false;
    post_.reset();
    if (!url_) waiting_.clear();
    post_oldest();
}

void Webhook::send(std::string json) {
    if (!url_) return;
    // The first is on its way, and the newest matter most.
    if (waiting_.size() == max_waiting_alerts) waiting_.erase(waiting_.begin() + 1);
    waiting_.push_back(std::make_shared<const std::string>(std::move(json)));
    if (waiting_.size() == 1) post_oldest();
}

void Webhook::post_oldest() {
    retry_timer_.stop();
    if (waiting_.empty()) return;
    const platform::HttpCall::Request request{.url = url_->whole,
                                              .body = waiting_.front(),
                                              .timeout = alert_timeout,
                                              .max_reply_bytes = max_alert_reply_bytes};
    post_.emplace(loop_, request, platform::Route{.proxy = proxy_},
                  [this](const platform::HttpCall::Reply& reply) { answered(reply); });
}

void Webhook::answered(const platform::HttpCall::Reply& reply) {
    post_.reset();
    const bool delivered = reply.status / 100 == 2;
    if (!std::exchange(failing_, !delivered) && !delivered) {
        log::warning("webhook {}: {}", url_->shown,
                     reply.failure.value_or(formatted("it answered with status {}", reply.status)));
    }
    if (!delivered && (reply.status == 0 || may_pass(reply.status)))
        return retry_timer_.start(backoff_.next());
    backoff_.reset();
    waiting_.pop_front();
    post_oldest();
}

}  // namespace adit::rig
