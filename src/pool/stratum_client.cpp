#include "pool/stratum_client.hpp"

#include "platform/log.hpp"

namespace adit::pool {
namespace {

constexpr Duration timeout_precision = std::chrono::milliseconds(250);

}  // namespace

bool StratumClient::submit(const Share& share) {
    return has_work() && session_->submit(share, loop_.now());
}

void StratumClient::connect() {
    // A redirect holds for one connection. After that the configured address is used again.
    place_ = std::exchange(redirect_, {}).value_or(Redirect{settings_.endpoint, {}, {}});
    other_dialects_failure_.clear();
    converse();
}

void StratumClient::converse() {
    disconnect();
    acceptance_logged_ = false;
    session_.emplace(settings_, timeouts_, place_.endpoint, session_events(), loop_.now(), dialect_);
    connection_.emplace(
        loop_, place_.endpoint, settings_.route,
        platform::Connection::Events{
            .on_open = [this] { session_->opened(place_.resume_id); },
            .on_data = [this](std::string_view bytes) { session_->received(bytes, loop_.now()); },
            .on_closed = [this](const std::string& reason) { ended(reason, End::lost); }});
    timeout_timer_.start(timeout_precision, timeout_precision);
}

/// An Etchash pool that does not answer in one dialect is asked in the other before it has failed.
void StratumClient::ended(const std::string& reason, End why) {
    if (other_dialect_timer_.running()) return;
    if (!settings_.has_dialects() || settings_.dialect != EtchashDialect::automatic ||
        !session_->dialect_is_in_doubt() || is_closed())
        return failed(reason, why);

    const std::string failure = formatted("as {}, {}", name_of(dialect_), reason);
    dialect_ =
        dialect_ == EtchashDialect::eth_proxy ? EtchashDialect::ethereum_stratum : EtchashDialect::eth_proxy;
    if (!other_dialects_failure_.empty()) return failed(other_dialects_failure_ + "; " + failure, why);
    other_dialects_failure_ = failure;
    other_dialect_timer_.start({});
}

void StratumClient::disconnect() {
    timeout_timer_.stop();
    other_dialect_timer_.stop();
    connection_.reset();
    session_.reset();
}

StratumSession::Events StratumClient::session_events() {
    return {
        .send = [this](std::string_view bytes) { connection_->send(bytes); },
        .on_job = [this](const JobPointer& job) { got_job(job); },
        .on_verdict = [this](const Verdict& verdict) { judged(verdict); },
        .on_message =
            [this](const std::string& text) {
                if (may_chatter()) log::info("{} says {}", settings_.label(), text);
            },
        .on_warning =
            [this](const std::string& text) {
                if (may_chatter()) log::warning("{}: {}", settings_.label(), text);
            },
        .on_redirect = [this](const Redirect& redirect) { redirected(redirect); },
        .on_failure =
            [this](const std::string& reason) { ended(reason, has_work() ? End::misbehaved : End::lost); }};
}

void StratumClient::judged(const Verdict& verdict) {
    if (verdict.accepted && !std::exchange(acceptance_logged_, true))
        log::info("{}: first share accepted", settings_.label());
    if (!verdict.accepted && rejections_.allow(Clock::now()))
        log::warning("{}: share rejected: {}", settings_.label(), verdict.reason);
    got_verdict(verdict);
}

void StratumClient::redirected(const Redirect& redirect) {
    if (may_chatter()) log::info("{}: redirected to {}", settings_.label(), redirect.endpoint.authority());
    redirect_ = redirect;
    reconnect_after(redirect.wait);
}

}  // namespace adit::pool
