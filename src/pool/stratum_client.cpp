#include "pool/stratum_client.hpp"

#include "platform/log.hpp"

namespace adit::pool {
namespace {

constexpr Duration timeout_precision = std::chrono::milliseconds(250);

/// After a refusal that may have been chance.
constexpr Duration rate_report_pause = std::chrono::hours(24);

}  // namespace

StratumClient::StratumClient(platform::Loop& loop, Settings settings, const Timeouts& timeouts, Events events,
                             DialectMemory& memory)
    : Client(loop, std::move(settings), timeouts, std::move(events)), memory_(memory) {
    std::random_device random;
    pow::fill_randomly(report_.rig_id, random);
}

bool StratumClient::submit(const Share& share) {
    return has_work() && session_->submit(share, loop_.now());
}

void StratumClient::connect() {
    // A redirect holds for one connection. After that the configured address is used again.
    place_ = std::exchange(redirect_, {}).value_or(Redirect{settings_.endpoint, {}, {}});
    earlier_failures_.clear();
    dialect_ = &chooser_.start_round(loop_.now());
    start_session();
}

void StratumClient::start_session() {
    disconnect();
    acceptance_logged_ = false;
    was_closed_ = false;
    session_.emplace(settings_, timeouts_, place_.endpoint, session_events(), loop_.now(), *dialect_);
    connection_.emplace(
        loop_, place_.endpoint, settings_.route,
        platform::Connection::Events{
            .on_open = [this] { session_->opened(place_.resume_id); },
            .on_data = [this](std::string_view bytes) { session_->received(bytes, loop_.now()); },
            .on_closed =
                [this](const std::string& reason) {
                    was_closed_ = true;
                    session_->closed(reason, loop_.now());
                }});
    tick_timer_.start(timeout_precision, timeout_precision);
}

/// A pool has failed only when no dialect is left to try.
void StratumClient::ended(const std::string& reason) {
    const End why = has_work() && !was_closed_ ? End::misbehaved : End::lost;
    if (!session_->dialect_is_in_doubt() || is_closed()) return failed(earlier_failures_ + reason, why);

    const std::string failure = formatted("{}as {}, {}", earlier_failures_, dialect_->name, reason);
    const DialectEntry* next = chooser_.failed(session_->response(), loop_.now());
    if (next == nullptr) return failed(earlier_failures_.empty() ? reason : failure, why);
    earlier_failures_ = failure + "; ";
    dialect_ = next;
    next_dialect_timer_.start({});
}

void StratumClient::disconnect() {
    tick_timer_.stop();
    next_dialect_timer_.stop();
    connection_.reset();
    session_.reset();
}

StratumSession::Events StratumClient::session_events() {
    return {
        .send =
            [this](std::string_view bytes) {
                if (!was_closed_) connection_->send(bytes);
            },
        .on_job =
            [this](const JobPointer& job) {
                if (!has_work()) chooser_.got_job();
                earlier_failures_.clear();
                got_job(job);
            },
        .on_verdict = [this](const Verdict& verdict) { judged(verdict); },
        .on_message =
            [this](const std::string& text) {
                if (may_log()) log::info("{} says {}", settings_.label(), text);
            },
        .on_warning =
            [this](const std::string& text) {
                if (may_log()) log::warning("{}: {}", settings_.label(), text);
            },
        .on_redirect = [this](const Redirect& redirect) { redirected(redirect); },
        .on_failure = [this](const std::string& reason) { ended(reason); },
        .rate_report =
            [this] {
                const bool wanted =
                    loop_.now() >= reports_resume_at_ && memory_.recall(settings_).takes_rate_reports;
                return wanted ? std::optional(report_) : std::nullopt;
            },
        .on_rate_report_refused = [this](bool is_unknown_method) { stop_rate_reports(is_unknown_method); }};
}

void StratumClient::stop_rate_reports(bool for_good) {
    log::info("{}: it refuses reports of the hashrate; its own page may show 0 for that", settings_.label());
    reports_resume_at_ = loop_.now() + rate_report_pause;
    if (!for_good) return;
    PoolFacts facts = memory_.recall(settings_);
    facts.takes_rate_reports = false;
    memory_.remember(settings_, facts);
}

void StratumClient::judged(const Verdict& verdict) {
    if (verdict.accepted && !std::exchange(acceptance_logged_, true))
        log::info("{}: first share accepted", settings_.label());
    if (!verdict.accepted && rejections_.allow(Clock::now()))
        log::warning("{}: share rejected: {}", settings_.label(), verdict.reason);
    got_verdict(verdict);
}

void StratumClient::redirected(const Redirect& redirect) {
    if (may_log()) log::info("{}: redirected to {}", settings_.label(), redirect.endpoint.authority());
    redirect_ = redirect;
    reconnect_after(redirect.wait);
}

}  // namespace adit::pool
