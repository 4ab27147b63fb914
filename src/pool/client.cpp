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
    rejects_ = {};
    connect();
}

void Client::close() {
    phase_ = Phase::closed;
    announced_ = false;
    forget_redirect();
    disconnect_timer_.start({});
}

void Client::mined_for(Duration time) {
    record_.mined += time;
    record_.credit.mined_for(time);
}

void Client::got_job(const JobPointer& job) {
    if (phase_ == Phase::closed) return;
    if (phase_ == Phase::opening) {
        log::info("{}: mining {} at difficulty {:g}", settings_.label(), settings_.algorithm->name,
                  job->difficulty);
        phase_ = Phase::working;
        ever_gave_work_ = true;
        trouble_told_ = false;
    } else if (job->difficulty != record_.difficulty && may_chatter()) {
        log::info("{}: difficulty {:g}", settings_.label(), job->difficulty);
    }
    record_.difficulty = job->difficulty;
    events_.on_job(job);
}

void Client::got_verdict(const Verdict& verdict) {
    ++(verdict.accepted ? record_.accepted : record_.rejected);
    record_.reply_time = Clock::now() - verdict.receipt.sent_at;
    events_.on_verdict(verdict);
    if (verdict.accepted) {
        record_.last_accepted = Clock::now();
        record_.credit.accepted(verdict.receipt.hashes);
        rejects_.accepted();
    } else if (rejects_.rejected(timeouts_.max_rejects, Clock::now())) {
        failed(
            formatted("it rejected {} shares in a row, the last with {}", rejects_.length(), verdict.reason),
            End::misbehaved);
    }
}

void Client::failed(const std::string& reason, End why) {
    if (phase_ == Phase::closed) return;
    const std::string error = platform::printable(reason, max_error_length);
    if (!std::exchange(trouble_told_, true) || error != record_.last_error)
        events_.on_trouble(reason + "; trying again");
    record_.last_error = error;
    end(why);
}

void Client::refused(const std::string& reason) {
    if (ever_gave_work_ || phase_ == Phase::closed) return failed(reason);
    events_.on_trouble(reason + "; not mining there");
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

bool Client::may_chatter() {
    return chatter_.allow(Clock::now());
}

}  // namespace adit::pool
