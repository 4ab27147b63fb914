#include "pool/stratum_session.hpp"

#include <utility>

#include "platform/text.hpp"

namespace adit::pool {
namespace {

/// Work moves to a new job at once, so only shares that were on their way belong to older ones.
constexpr size_t max_live_jobs = 8;
constexpr size_t max_unanswered_requests = 16;
constexpr double max_redirect_wait_s = 60;

/// Bounds both the nesting and the number of containers, before any is built.
constexpr ptrdiff_t max_brackets = 200;

/// A connection that ends this soon after a rate report is taken to have ended because of it.
constexpr Duration hang_up_time = std::chrono::seconds(2);

}  // namespace

StratumSession::StratumSession(const Settings& settings, const Timeouts& timeouts,
                               platform::Endpoint endpoint, Events events, Instant now,
                               const DialectEntry& dialect)
    : settings_(settings),
      timeouts_(timeouts),
      endpoint_(std::move(endpoint)),
      events_(std::move(events)),
      dialect_(dialect.make(*this)),
      now_(now) {
    set_difficulty(1);
}

void StratumSession::opened(const std::string& resume_id) {
    if (phase_ != Phase::connecting) return;
    phase_ = Phase::logging_in;
    has_opened_ = true;
    dialect_->open(resume_id);
}

void StratumSession::received(std::string_view bytes, Instant now) {
    if (phase_ == Phase::ended) return;
    now_ = now;
    lines_.append(bytes);
    while (const auto line = lines_.next()) {
        const size_t awaited = in_flight_.size();
        read_line(*line);
        if (phase_ == Phase::ended) return;
        if (in_flight_.size() == awaited && !calls_.allow(now))
            return fail(formatted("it sent more than {} messages in a second", max_calls_per_second));
    }
    if (lines_.overflowed())
        return fail(formatted("it sent a line of more than {} KB", max_line_bytes / 1024));
    announce_job();
}

void StratumSession::read_line(std::string_view line) {
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) return;
    try {
        if (std::ranges::count(line, '[') + std::ranges::count(line, '{') > max_brackets)
            throw BadMessage{"a line with more than 200 brackets"};
        const Json message = Json::parse(line, nullptr, false);
        if (!message.is_object()) {
            // The first line says most, as that of a web server does.
            if (hint_.empty()) hint_ = "it said " + quoted(platform::trimmed(line));
            throw BadMessage{"a line that is not a JSON object"};
        }
        if (response_ == Response::none) response_ = Response::other;
        dialect_->read(message);
    } catch (const BadMessage& bad) {
        if (hint_.empty() && !has_had_job_) hint_ = formatted("it sent {}", bad.problem);
        warn_once(bad.problem, formatted("ignored {}", bad.problem));
    } catch (const PoolFailure& failure) {
        fail(failure.reason);
    }
}

void StratumSession::closed(const std::string& reason, Instant now) {
    // The last message may lack its line feed.
    if (!has_had_job_ && !lines_.rest().empty()) received("\n", now);
    if (phase_ == Phase::ended) return;
    if (unanswered_report_at_ && now - *unanswered_report_at_ < hang_up_time)
        events_.on_rate_report_refused(false);
    fail_with_hint(reason);
}

void StratumSession::tick(Instant now) {
    now_ = now;
    check_timeouts();
    if (phase_ != Phase::mining && phase_ != Phase::awaiting_job) return;
    if (now >= rate_report_due_) send_rate_report();
    if (now - last_sent_at_ < keep_alive_period) return;
    if (auto message = dialect_->keep_alive()) request(*std::move(message), [](const Reply&) {});
}

void StratumSession::check_timeouts() {
    if (phase_ == Phase::ended) return;
    if (phase_ != Phase::mining) {
        if (now_ - waiting_since_ < timeouts_.login) return;
        if (hint_.empty() && !lines_.rest().empty()) hint_ = "it said " + quoted(lines_.rest());
        const char* missing = phase_ == Phase::connecting     ? "no connection"
                              : phase_ == Phase::awaiting_job ? "no job"
                                                              : "no answer to the login";
        return fail_with_hint(formatted("{} within {}", missing, platform::duration_text(timeouts_.login)));
    }
    if (now_ - last_job_at_ >= timeouts_.job)
        return fail_with_hint("no job for " + platform::duration_text(timeouts_.job));

    // A reply that is lost among others that came is no fault.
    while (!in_flight_.empty() && now_ - in_flight_.begin()->second.sent_at >= timeouts_.reply) {
        if (last_verdict_at_ < in_flight_.begin()->second.sent_at)
            return fail_with_hint("no answer to shares for " + platform::duration_text(timeouts_.reply));
        in_flight_.erase(in_flight_.begin());
    }
}

void StratumSession::send_rate_report() {
    rate_report_due_ = now_ + rate_report_period;
    const std::optional<RateReport> report = events_.rate_report();
    std::optional<Json> message = report ? dialect_->rate_report(*report) : std::nullopt;
    if (!message) return;
    unanswered_report_at_ = now_;
    request(*std::move(message), [this](const Reply& reply) {
        unanswered_report_at_.reset();
        // A bare `false` only says that this one was not stored.
        if (reply.is_unknown_method || (reply.is_refusal && reply.result != false))
            events_.on_rate_report_refused(reply.is_unknown_method);
    });
}

bool StratumSession::submit(const Share& share, Instant now) {
    if (phase_ != Phase::mining || in_flight_.size() >= max_shares_in_flight) return false;
    if (std::ranges::find(live_jobs_, share.job) == live_jobs_.end()) return false;
    // Some pools judge by the job's difficulty and some by the newest, so a share has to meet both.
    if (!std::min(share.job->target, target_).is_met_by(share.hash)) return false;
    now_ = now;
    Json message = dialect_->submit(share);
    message["id"] = next_id_;
    in_flight_[next_id_++] = share.receipt(now);
    send(message);
    return true;
}

void StratumSession::request(Json message, OnReply on_reply) {
    if (requests_.size() == max_unanswered_requests) requests_.erase(requests_.begin());
    message["id"] = next_id_;
    requests_[next_id_++] = std::move(on_reply);
    send(message);
}

void StratumSession::send(const Json& message) {
    last_sent_at_ = now_;
    events_.send(json_text(message) + '\n');
}

void StratumSession::got_reply(const Reply& reply) {
    if (const auto sent = in_flight_.extract(reply.id.value_or(0))) {
        last_verdict_at_ = now_;
        return events_.on_verdict({.receipt = sent.mapped(),
                                   .accepted = reply.success,
                                   .reason = reply.success ? "" : quoted(reply.reason)});
    }
    auto asked = requests_.extract(reply.id.value_or(0));
    if (phase_ == Phase::logging_in) {
        if (reply.is_unknown_method) response_ = Response::unknown_method;
        // Ethermine refuses a login under the id 999, and others under none. Only one request is open.
        if (!asked && reply.is_refusal && !requests_.empty()) asked = requests_.extract(requests_.begin());
    }
    if (asked) return asked.mapped()(reply);
    if (reply.is_refusal) return show_message(reply.reason);
    if (!reply.id) throw BadMessage{"a message with neither a method nor an id"};
}

void StratumSession::got_job(std::unique_ptr<Job> job, const std::optional<pow::Target>& target) {
    if (target) take_target_of_job(*target);
    job->algorithm = settings_.algorithm;
    job->extranonce = extranonce_.value_or(Extranonce{});
    job->difficulty = difficulty_;
    job->target = target_;
    std::erase_if(live_jobs_, [&](const JobPointer& old) {
        // An id that is used again for other work no longer names the old job.
        return job->clean || old->extranonce != job->extranonce ||
               (old->id == job->id && old->first_input() != job->first_input());
    });
    unannounced_ = std::move(job);
    last_job_at_ = now_;
    hint_.clear();
}

void StratumSession::withdraw_jobs() {
    unannounced_.reset();
    live_jobs_.clear();
    hint_ = "it told its miners to wait";
    if (phase_ != Phase::mining) return;
    phase_ = Phase::awaiting_job;
    waiting_since_ = now_;
    events_.on_job(nullptr);
}

/// A share has to meet a target that came on its own as well, until the jobs move on to another without one.
void StratumSession::take_target_of_job(const pow::Target& target) {
    const bool moved_on = std::exchange(target_in_last_job_, target) != target;
    const bool fresh = std::exchange(target_is_fresh_, false);
    use_target(moved_on && !fresh ? target : std::min(target, target_));
}

void StratumSession::announce_job() {
    if (!unannounced_ || (phase_ != Phase::awaiting_job && phase_ != Phase::mining)) return;
    phase_ = Phase::mining;
    if (!std::exchange(has_had_job_, true)) rate_report_due_ = now_ + first_rate_report;
    if (live_jobs_.size() == max_live_jobs) live_jobs_.pop_front();
    live_jobs_.emplace_back(std::move(unannounced_));
    events_.on_job(live_jobs_.back());
}

void StratumSession::set_extranonce(const Extranonce& extranonce) {
    // A job can come before the answer to the subscription.
    if (!extranonce_ && unannounced_) unannounced_->extranonce = extranonce;
    extranonce_ = extranonce;
}

void StratumSession::set_target(const pow::Target& target) {
    target_is_fresh_ = true;
    use_target(target);
}

void StratumSession::use_target(const pow::Target& target) {
    sends_targets_ = true;
    target_ = target;
    difficulty_ = target_.expected_hashes() / settings_.algorithm->share_target(1).expected_hashes();
}

void StratumSession::set_difficulty(double difficulty) {
    if (sends_targets_) return;
    difficulty_ = difficulty;
    target_ = settings_.algorithm->share_target(difficulty / settings_.difficulty_factor);
}

void StratumSession::redirect(const std::string& host, uint16_t port, double wait_s,
                              const std::string& resume_id) {
    platform::Endpoint endpoint = endpoint_;
    if (port != 0) endpoint.port = port;
    if (!host.empty()) endpoint.host = platform::canonical_host(host);

    // Anyone on the path can forge a redirect, so it leads only to hosts that the config names.
    if (endpoint.host != settings_.endpoint.host &&
        std::ranges::count(settings_.redirect_hosts, endpoint.host) == 0) {
        return warn_once("redirect", "ignored a redirect to " + quoted(host) +
                                         "; list the host in redirect_hosts to allow it");
    }
    phase_ = Phase::ended;
    events_.on_redirect({endpoint, from_seconds(std::clamp(wait_s, 0.0, max_redirect_wait_s)), resume_id});
}

void StratumSession::show_message(const std::string& words) {
    if (words.empty()) return;
    hint_ = "it said " + quoted(words);
    events_.on_message(quoted(words));
}

void StratumSession::warn_once(std::string_view topic, const std::string& text) {
    if (warned_of_.insert(topic).second) events_.on_warning(text);
}

void StratumSession::fail_with_hint(const std::string& reason) {
    fail(hint_.empty() ? reason : reason + ", after " + hint_);
}

void StratumSession::fail(const std::string& reason) {
    phase_ = Phase::ended;
    events_.on_failure(reason);
}

}  // namespace adit::pool
