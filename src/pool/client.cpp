#include "pool/client.hpp"

#include <utility>

#include "platform/log.hpp"
#include "platform/text.hpp"

namespace adit::pool {
namespace {

constexpr size_t max_error_length = 400;

}  // namespace

Client::Client(platform::Loop& loop, Settings settings, const Timeouts& timeouts, Events events)
    : loop_(loop),
      settings_(std::move(settings)),
      timeouts_(timeouts),
      events_(std::move(events)),
      disconnect_timer_(loop, [this] { disconnect(); }) {}

void Client::open() {
    if (!std::exchange(announced_, true))
        log::info("{}: connecting to {}", settings_.label(), settings_.url());
    disconnect_timer_.stop();
    disconnect();
    phase_ = Phase::opening;
    connect();
}

void Client::close() {
    phase_ = Phase::closed;
    announced_ = false;
    rejects_ = {};
    forget_redirect();
    disconnect_timer_.start({});
}

void Client::mined_for(Duration time) {
    record_.mined += time;
    record_.credit.mined_for(time);
}

void Client::got_job(const JobPointer& job) {
    if (phase_ == Phase::closed) return;
    if (!job) {
        if (may_log()) log::info("{}: it has no work for now", settings_.label());
        return events_.on_job(job);
    }
    if (phase_ == Phase::opening) {
        log::info("{}: mining {} at difficulty {:g}", settings_.label(), settings_.algorithm->name,
                  job->difficulty);
        phase_ = Phase::working;
        ever_gave_work_ = true;
        trouble_reported_ = false;
    } else if (job->difficulty != record_.difficulty && may_log()) {
        log::info("{}: difficulty {:g}", settings_.label(), job->difficulty);
    }
    record_.difficulty = job->difficulty;
    events_.on_job(job);
}

void Client::got_verdict(const Verdict& verdict) {
    ++(verdict.accepted ? record_.accepted : record_.rejected);
    record_.reply_time = loop_.now() - verdict.receipt.sent_at;
    if (verdict.accepted) {
        record_.last_accepted = Clock::now();
        record_.last_accepted_was_sent = std::max(record_.last_accepted_was_sent, verdict.receipt.sent_at);
        record_.credit.accepted(verdict.receipt.hashes);
        rejects_.accepted();
    }
    events_.on_verdict(verdict);
    if (verdict.accepted || is_closed() || !rejects_.rejected(timeouts_.max_rejects, loop_.now())) return;
    failed(formatted("it rejected {} shares in a row, the last with {}; the CPU found them sound, so the "
                     "coin may have changed its algorithm",
                     std::exchange(rejects_, {}).length(), verdict.reason),
           End::misbehaved);
}

void Client::report_trouble(const std::string& reason) {
    record_.last_error = reason;
    events_.on_trouble(reason + "; trying again later", false);
}

void Client::failed(const std::string& reason, End why) {
    if (phase_ == Phase::closed) return;
    const std::string error = platform::printable(reason, max_error_length);
    events_.on_trouble(reason + "; trying again",
                       std::exchange(trouble_reported_, true) && error == record_.last_error);
    record_.last_error = error;
    end(why);
}

void Client::refused(const std::string& reason) {
    if (ever_gave_work_ || phase_ == Phase::closed) return failed(reason);
    events_.on_trouble(reason + "; not mining there", false);
    record_.last_error = platform::printable(reason, max_error_length);
    end(End::refused);
}

void Client::reconnect_after(Duration least_wait) {
    if (phase_ != Phase::closed) end(End::redirected, least_wait);
}

void Client::end(End why, Duration wait) {
    if (has_work()) ++record_.disconnects;
    phase_ = Phase::closed;
    disconnect_timer_.start({});
    events_.on_end(why, wait);
}

bool Client::may_log() {
    return log_throttle_.allow(Clock::now());
}

}  // namespace adit::pool
