#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "platform/lines.hpp"
#include "platform/throttle.hpp"
#include "pool/secrets.hpp"
#include "pool/settings.hpp"
#include "pool/stratum_messages.hpp"

namespace adit::pool {

struct Redirect {
    platform::Endpoint endpoint;
    Duration wait{};
    std::string resume_id;
};

/// One connection's conversation with a stratum pool. It is given bytes and the time, and touches no
/// socket.
class StratumSession {
public:
    static constexpr size_t max_shares_in_flight = 128;
    static constexpr size_t max_calls_per_second = 1000;

    /// None of these may destroy the session. Their texts can hold a pool's words, but not the password.
    struct Events {
        std::function<void(std::string_view)> send;
        /// Only after login, and only the newest of those that came together.
        std::function<void(const JobPointer&)> on_job;
        std::function<void(const Verdict&)> on_verdict;
        std::function<void(const std::string&)> on_message;
        std::function<void(const std::string&)> on_warning;
        /// Nothing follows either of these.
        std::function<void(const Redirect&)> on_redirect;
        std::function<void(const std::string& reason)> on_failure;
    };

    /// The login timeout runs from `now`, so make the session when connecting starts.
    StratumSession(const Settings& settings, const Timeouts& timeouts, platform::Endpoint endpoint,
                   Events events, Instant now, EtchashDialect dialect = EtchashDialect::automatic);

    void opened(const std::string& resume_id);
    void received(std::string_view bytes, Instant now);
    void check_timeouts(Instant now);

    /// False if it was not sent: its job is void, the difficulty has risen past it, or too many are in
    /// flight.
    bool submit(const Share& share, Instant now);

    /// Whether the pool has been spoken to, and has not yet shown that it knows this dialect.
    bool dialect_is_in_doubt() const { return dialect_in_doubt_; }

private:
    void handle(const stratum::Reply& reply, Instant now);
    void handle(stratum::Notify& notify, Instant now);
    void handle(const stratum::SetTarget& change, Instant now);
    void handle(const stratum::SetDifficulty& change, Instant now);
    void handle(const stratum::SetExtranonce& change, Instant now);
    void handle(const stratum::Reconnect& reconnect, Instant now);
    void handle(const stratum::ShowMessage& message, Instant now);
    void handle(const stratum::Question& question, Instant now);
    void handle(const stratum::Garbage& garbage, Instant now);
    void handle(const stratum::Nothing& /*nothing*/, Instant /*now*/) {}

    void subscribed(const stratum::Reply& reply);
    void authorized(const stratum::Reply& reply);
    bool settle_puzzle(stratum::Notify& notify);
    bool settle_dataset(stratum::Notify& notify);
    void take_target_of_job(const pow::Target& target);
    void set_target(const pow::Target& target);
    void log_in();
    void announce_job();
    bool answers_a_share(const stratum::Message& message) const;
    void set_difficulty(double difficulty);
    void fail(const std::string& reason);

    const Settings& settings_;
    const Secrets secrets_{settings_.user, settings_.password};
    const Timeouts& timeouts_;
    platform::Endpoint endpoint_;
    Events events_;
    const stratum::Dialect& dialect_;
    bool dialect_in_doubt_ = false;

    enum class Phase { connecting, subscribing, authorizing, awaiting_job, mining, ended };
    Phase phase_ = Phase::connecting;
    Instant started_at_;
    Instant last_job_at_;
    Instant last_verdict_at_ = Instant::min();

    platform::LineBuffer lines_{stratum::max_line_bytes};
    platform::Throttle calls_{max_calls_per_second, std::chrono::seconds(1)};
    std::set<std::string_view> warned_of_;

    std::string resume_id_;
    Extranonce extranonce_;
    double difficulty_ = 0;
    pow::Target target_;
    bool sends_targets_ = false;    ///< miningcore sends a difficulty too, and the target rules.
    bool target_is_fresh_ = false;  ///< It was set on its own, since the last job.
    std::optional<pow::Target> target_in_last_job_;
    std::optional<Job> unannounced_;
    std::deque<JobPointer> live_jobs_;

    uint64_t next_id_;
    std::map<uint64_t, Receipt> in_flight_;
};

}  // namespace adit::pool
