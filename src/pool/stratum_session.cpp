#include "pool/stratum_session.hpp"

#include <random>
#include <utility>

#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::pool {
namespace {

enum RequestId : uint64_t { subscribe_id = 1, authorize_id, after_login_id, first_share_id };

/// Work moves to a new job at once, so only shares that were on their way belong to older ones.
constexpr size_t max_live_jobs = 8;
constexpr double max_redirect_wait_s = 60;

}  // namespace

StratumSession::StratumSession(const Settings& settings, const Timeouts& timeouts,
                               platform::Endpoint endpoint, Events events, Instant now,
                               EtchashDialect dialect)
    : settings_(settings),
      timeouts_(timeouts),
      endpoint_(std::move(endpoint)),
      events_(std::move(events)),
      dialect_(stratum::dialect_of(*settings.algorithm, dialect)),
      started_at_(now),
      last_job_at_(now),
      next_id_(first_share_id) {
    set_difficulty(1);
}

void StratumSession::opened(const std::string& resume_id) {
    if (phase_ != Phase::connecting) return;
    dialect_in_doubt_ = true;
    if (stratum::is_eth_proxy(dialect_)) {
        // All miners get the same job and no extranonce, so chance has to keep them apart.
        std::random_device random;
        extranonce_ = {{static_cast<uint8_t>(random()), static_cast<uint8_t>(random())}, 2};
        return log_in();
    }
    phase_ = Phase::subscribing;
    events_.send(stratum::subscribe(subscribe_id, dialect_, endpoint_, resume_id));
}

void StratumSession::log_in() {
    phase_ = Phase::authorizing;
    events_.send(stratum::log_in(authorize_id, dialect_, settings_.user, settings_.password));
}

void StratumSession::received(std::string_view bytes, Instant now) {
    if (phase_ == Phase::ended) return;
    lines_.append(bytes);
    while (const auto line = lines_.next()) {
        stratum::Message message = stratum::parse(*line, dialect_);
        if (!answers_a_share(message) && !calls_.allow(now)) {
            return fail(formatted("it sent more than {} messages in a second", max_calls_per_second));
        }
        std::visit([&](auto& content) { handle(content, now); }, message);
        if (phase_ == Phase::ended) return;
    }
    if (lines_.overflowed())
        return fail(formatted("it sent a line of more than {} KB", stratum::max_line_bytes / 1024));
    announce_job();
}

void StratumSession::check_timeouts(Instant now) {
    if (phase_ == Phase::ended) return;
    if (phase_ != Phase::mining) {
        const char* missing = phase_ == Phase::connecting     ? "no connection"
                              : phase_ == Phase::awaiting_job ? "no job"
                                                              : "no answer to the login";
        if (now - started_at_ >= timeouts_.login)
            fail(formatted("{} within {}", missing, platform::duration_text(timeouts_.login)));
        return;
    }
    if (now - last_job_at_ >= timeouts_.job)
        return fail("no job for " + platform::duration_text(timeouts_.job));

    // A reply that is lost among others that came is no fault.
    while (!in_flight_.empty() && now - in_flight_.begin()->second.sent_at >= timeouts_.reply) {
        if (last_verdict_at_ < in_flight_.begin()->second.sent_at) {
            return fail("no answer to shares for " + platform::duration_text(timeouts_.reply));
        }
        in_flight_.erase(in_flight_.begin());
    }
}

bool StratumSession::submit(const Share& share, Instant now) {
    if (phase_ != Phase::mining || in_flight_.size() >= max_shares_in_flight) return false;
    if (std::ranges::find(live_jobs_, share.job) == live_jobs_.end()) return false;
    // Some pools judge by the job's difficulty and some by the newest, so a share has to meet both.
    if (!std::min(share.job->target, target_).is_met_by(share.hash)) return false;
    in_flight_[next_id_] = share.receipt(now);
    events_.send(stratum::submit(next_id_++, dialect_, settings_.user, share));
    return true;
}

void StratumSession::handle(const stratum::Reply& reply, Instant now) {
    if (reply.id == subscribe_id && phase_ == Phase::subscribing) return subscribed(reply);
    if (reply.id == authorize_id && phase_ == Phase::authorizing) return authorized(reply);
    const auto sent = in_flight_.extract(reply.id);
    if (sent.empty()) return;
    last_verdict_at_ = now;
    events_.on_verdict({.receipt = sent.mapped(),
                        .accepted = reply.success,
                        .reason = reply.success ? "" : secrets_.quoted(reply.reason)});
}

void StratumSession::subscribed(const stratum::Reply& reply) {
    if (!reply.subscription) return fail("it gave no usable subscription: " + secrets_.quoted(reply.reason));
    extranonce_ = reply.subscription->extranonce;
    resume_id_ = reply.subscription->resume_id;
    if (unannounced_) unannounced_->extranonce = extranonce_;
    dialect_in_doubt_ = false;
    log_in();
}

void StratumSession::authorized(const stratum::Reply& reply) {
    if (!reply.success)
        return fail("it refused the login: " + secrets_.quoted(reply.reason) + "; check user and password");
    phase_ = Phase::awaiting_job;
    dialect_in_doubt_ = false;
    if (stratum::is_eth_proxy(dialect_))
        return events_.send(stratum::request(after_login_id, "eth_getWork", {}));
    // Pools answer this with anything or nothing, so the answer is never waited for.
    if (settings_.extranonce_subscribe)
        events_.send(stratum::request(after_login_id, "mining.extranonce.subscribe", {}));
}

void StratumSession::handle(stratum::Notify& notify, Instant now) {
    Job& job = notify.job;
    if (settings_.algorithm->conventions.has_vote) {
        if (!notify.reward)
            return handle(stratum::Garbage{"a job without the reward that its header needs"}, now);
        job.reward = *notify.reward;
        job.cast_vote(settings_.vote, notify.max_vote);
    }
    if (settings_.algorithm->is_equihash() && !settle_puzzle(notify)) return;
    if (settings_.algorithm->dag != nullptr && !settle_dataset(notify)) return;
    if (notify.target) take_target_of_job(*notify.target);
    job.algorithm = settings_.algorithm;
    job.extranonce = extranonce_;
    job.difficulty = difficulty_;
    job.target = target_;
    std::erase_if(live_jobs_, [&](const JobPointer& old) {
        // An id that is used again for other work no longer names the old job.
        return job.clean || old->extranonce != job.extranonce ||
               (old->id == job.id &&
                (old->first_header() != job.first_header() || old->personalization != job.personalization));
    });
    unannounced_ = std::move(job);
    last_job_at_ = now;
}

/// The pool judges by its own personalisation, so that wins over the config's.
bool StratumSession::settle_puzzle(stratum::Notify& notify) {
    const pow::equihash::Parameters& own = *settings_.algorithm->puzzle;
    const std::string& fallback = settings_.personalization;
    std::string& letters = notify.job.personalization;
    const bool usable = pow::equihash::is_personalization(letters);
    if (!notify.parameter_set.empty() && notify.parameter_set != formatted("{}_{}", own.n, own.k)) {
        fail(formatted("its job is for the Equihash parameters {}, and not for {}; check algo",
                       secrets_.quoted(notify.parameter_set), own.name));
    } else if (!usable && fallback.empty()) {
        fail((letters.empty()
                  ? "its job names no personalization"
                  : "its job's personalization " + secrets_.quoted(letters) + " is not 8 characters") +
             "; set the coin's, such as personalization = \"BgoldPoW\" or --pers BgoldPoW");
    } else if (!letters.empty() && !fallback.empty() && letters != fallback &&
               warned_of_.insert("personalization").second) {
        events_.on_warning(
            formatted("its job has the personalization {}, and the config \"{}\"; using the {}'s",
                      secrets_.quoted(letters), fallback, usable ? "job" : "config"));
    }
    if (!usable) letters = fallback;
    return phase_ != Phase::ended;
}

/// The height decides how much memory the cards and the host will be asked for.
bool StratumSession::settle_dataset(stratum::Notify& notify) {
    const pow::dag::Rule& rule = *settings_.algorithm->dag;
    std::optional<uint64_t> height = notify.height;
    if (!height) height = rule.height_of_seed(notify.seed);
    if (height > rule.last_height()) {
        fail(formatted("its job is for the height {}, and {} is mined up to {}", *height,
                       settings_.algorithm->name, rule.last_height()));
    } else if (!height || rule.epoch_at(static_cast<uint32_t>(*height)).seed() != notify.seed) {
        fail(formatted("its job has the seed {}, which is unknown to {}{}; check algo",
                       pow::to_hex(notify.seed), settings_.algorithm->name,
                       height ? formatted(" at the height {}", *height) : ""));
    } else {
        notify.job.height = static_cast<uint32_t>(*height);
    }
    return phase_ != Phase::ended;
}

/// A share has to meet a target that came on its own as well, until the jobs move on to another without one.
void StratumSession::take_target_of_job(const pow::Target& target) {
    const bool moved_on = std::exchange(target_in_last_job_, target) != target;
    const bool fresh = std::exchange(target_is_fresh_, false);
    set_target(moved_on && !fresh ? target : std::min(target, target_));
}

void StratumSession::announce_job() {
    if (!unannounced_ || (phase_ != Phase::awaiting_job && phase_ != Phase::mining)) return;
    phase_ = Phase::mining;
    if (live_jobs_.size() == max_live_jobs) live_jobs_.pop_front();
    live_jobs_.push_back(std::make_shared<const Job>(std::move(*unannounced_)));
    unannounced_.reset();
    events_.on_job(live_jobs_.back());
}

void StratumSession::handle(const stratum::SetTarget& change, Instant /*now*/) {
    target_is_fresh_ = true;
    set_target(change.target);
}

void StratumSession::set_target(const pow::Target& target) {
    sends_targets_ = true;
    target_ = target;
    difficulty_ = target_.expected_hashes() / settings_.algorithm->share_target(1).expected_hashes();
}

void StratumSession::handle(const stratum::SetDifficulty& change, Instant /*now*/) {
    if (!sends_targets_) set_difficulty(change.difficulty);
}

void StratumSession::handle(const stratum::SetExtranonce& change, Instant /*now*/) {
    extranonce_ = change.extranonce;
}

void StratumSession::handle(const stratum::Reconnect& reconnect, Instant /*now*/) {
    platform::Endpoint endpoint = endpoint_;
    if (reconnect.port != 0) endpoint.port = reconnect.port;
    if (!reconnect.host.empty()) endpoint.host = platform::canonical_host(reconnect.host);

    // Anyone on the path can forge a redirect, so it leads only to hosts that the config names.
    if (endpoint.host != settings_.endpoint.host &&
        std::ranges::count(settings_.redirect_hosts, endpoint.host) == 0) {
        if (warned_of_.insert("redirect").second) {
            events_.on_warning("ignored a redirect to " + secrets_.quoted(reconnect.host) +
                               "; list the host in redirect_hosts to allow it");
        }
        return;
    }
    phase_ = Phase::ended;
    events_.on_redirect(
        {endpoint, from_seconds(std::clamp(reconnect.wait_s, 0.0, max_redirect_wait_s)), resume_id_});
}

void StratumSession::handle(const stratum::ShowMessage& message, Instant /*now*/) {
    if (!message.text.empty()) events_.on_message(secrets_.quoted(message.text));
}

void StratumSession::handle(const stratum::Question& question, Instant /*now*/) {
    events_.send(question.answer);
}

void StratumSession::handle(const stratum::Garbage& garbage, Instant /*now*/) {
    if (warned_of_.insert(garbage.problem).second)
        events_.on_warning(formatted("ignored {}", garbage.problem));
}

bool StratumSession::answers_a_share(const stratum::Message& message) const {
    const auto* reply = std::get_if<stratum::Reply>(&message);
    return reply != nullptr && in_flight_.contains(reply->id);
}

void StratumSession::set_difficulty(double difficulty) {
    difficulty_ = difficulty;
    target_ = settings_.algorithm->share_target(difficulty / settings_.difficulty_factor);
}

void StratumSession::fail(const std::string& reason) {
    phase_ = Phase::ended;
    events_.on_failure(reason);
}

}  // namespace adit::pool
