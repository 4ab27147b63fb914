#pragma once

#include <deque>

#include "platform/lines.hpp"
#include "platform/throttle.hpp"
#include "pool/dialect_chooser.hpp"
#include "pool/secrets.hpp"

namespace adit::pool {

struct Redirect {
    platform::Endpoint endpoint;
    Duration wait{};
    std::string resume_id;
};

/// One connection's conversation with a stratum pool, in one dialect. It is given bytes and the time, and
/// touches no socket.
class StratumSession final : private Session {
public:
    static constexpr size_t max_line_bytes = size_t{256} * 1024;
    static constexpr size_t max_shares_in_flight = 128;
    static constexpr size_t max_calls_per_second = 1000;
    /// After the first job. A dataset is built by then, and the rate known.
    static constexpr Duration first_rate_report = std::chrono::seconds(25);
    static constexpr Duration rate_report_period = std::chrono::minutes(1);
    static constexpr Duration keep_alive_period = std::chrono::minutes(1);

    /// None of these may destroy the session. Their texts can hold a pool's words, but not the password.
    struct Events {
        std::function<void(std::string_view)> send;
        /// Only after login, and only the newest of those that came together. Null when the pool has
        /// withdrawn its jobs.
        std::function<void(const JobPointer&)> on_job;
        std::function<void(const Verdict&)> on_verdict;
        std::function<void(const std::string&)> on_message;
        std::function<void(const std::string&)> on_warning;
        /// Nothing follows either of these.
        std::function<void(const Redirect&)> on_redirect;
        std::function<void(const std::string& reason)> on_failure;
        /// Nothing where the pool is to get no report.
        std::function<std::optional<RateReport>()> rate_report = [] { return std::nullopt; };
        /// It has answered one with an error, or by hanging up.
        std::function<void(bool is_unknown_method)> on_rate_report_refused = [](bool) {};
    };

    /// The login timeout runs from `now`, so make the session when connecting starts.
    StratumSession(const Settings& settings, const Timeouts& timeouts, platform::Endpoint endpoint,
                   Events events, Instant now, const DialectEntry& dialect);

    void opened(const std::string& resume_id);
    void received(std::string_view bytes, Instant now);
    void closed(const std::string& reason, Instant now);

    /// Checks the timeouts, and sends what is due.
    void tick(Instant now);

    /// False if it was not sent: its job is void, the difficulty has risen past it, or too many are in
    /// flight.
    bool submit(const Share& share, Instant now);

    /// Whether the pool has been spoken to, and has given no usable job yet.
    bool dialect_is_in_doubt() const { return has_opened_ && !has_had_job_; }
    Response response() const { return response_; }

private:
    const Settings& settings() const override { return settings_; }
    const platform::Endpoint& endpoint() const override { return endpoint_; }
    void request(Json message, OnReply on_reply) override;
    void send(const Json& message) override;
    void got_reply(const Reply& reply) override;
    void logged_in() override { phase_ = Phase::awaiting_job; }
    void got_job(std::unique_ptr<Job> job, const std::optional<pow::Target>& target) override;
    void withdraw_jobs() override;
    void set_extranonce(const Extranonce& extranonce) override;
    void set_target(const pow::Target& target) override;
    void set_difficulty(double difficulty) override;
    void redirect(const std::string& host, uint16_t port, double wait_s,
                  const std::string& resume_id) override;
    void show_message(const std::string& words) override;
    void warn_once(std::string_view topic, const std::string& text) override;
    std::string quoted(std::string_view words) const override { return secrets_.quoted(words); }

    void read_line(std::string_view line);
    void check_timeouts();
    void send_rate_report();
    void take_target_of_job(const pow::Target& target);
    void use_target(const pow::Target& target);
    void announce_job();
    void fail_with_hint(const std::string& reason);
    void fail(const std::string& reason);

    const Settings& settings_;
    const Secrets secrets_{settings_.user, settings_.password};
    const Timeouts& timeouts_;
    platform::Endpoint endpoint_;
    Events events_;
    std::unique_ptr<Dialect> dialect_;

    enum class Phase { connecting, logging_in, awaiting_job, mining, ended };
    Phase phase_ = Phase::connecting;
    bool has_opened_ = false;
    bool has_had_job_ = false;
    Response response_ = Response::none;
    Instant now_;
    Instant waiting_since_ = now_;  ///< For a job, while there is none.
    Instant last_job_at_ = now_;
    Instant last_sent_at_ = now_;
    Instant last_verdict_at_ = Instant::min();
    Instant rate_report_due_ = Instant::max();
    std::optional<Instant> unanswered_report_at_;

    platform::LineBuffer lines_{max_line_bytes};
    platform::Throttle calls_{max_calls_per_second, std::chrono::seconds(1)};
    std::set<std::string_view> warned_of_;
    /// What may explain a timeout or a closed connection, since the last job.
    std::string hint_;

    std::optional<Extranonce> extranonce_;
    double difficulty_ = 0;
    pow::Target target_;
    bool sends_targets_ = false;    ///< miningcore sends a difficulty too, and the target rules.
    bool target_is_fresh_ = false;  ///< It was set on its own, since the last job.
    std::optional<pow::Target> target_in_last_job_;
    std::unique_ptr<Job> unannounced_;
    std::deque<JobPointer> live_jobs_;

    uint64_t next_id_ = 1;
    std::map<uint64_t, OnReply> requests_;
    std::map<uint64_t, Receipt> in_flight_;
};

}  // namespace adit::pool
