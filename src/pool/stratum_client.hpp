#pragma once

#include "platform/connection.hpp"
#include "pool/client.hpp"
#include "pool/stratum_session.hpp"

namespace adit::pool {

/// Joins a stratum session to a connection.
class StratumClient final : public Client {
public:
    StratumClient(platform::Loop& loop, Settings settings, const Timeouts& timeouts, Events events,
                  DialectMemory& memory);

    bool submit(const Share& share) override;
    void set_rate(double rate) override { report_.rate = rate; }

private:
    void connect() override;
    void disconnect() override;
    void forget_redirect() override { redirect_.reset(); }
    void start_session();
    StratumSession::Events session_events();
    void ended(const std::string& reason);
    void judged(const Verdict& verdict);
    void redirected(const Redirect& redirect);
    void stop_rate_reports(bool for_good);

    DialectMemory& memory_;
    DialectChooser chooser_{settings_, memory_};
    const DialectEntry* dialect_ = nullptr;
    std::string earlier_failures_;  ///< In other dialects, since `connect`.

    std::optional<StratumSession> session_;
    std::optional<platform::Connection> connection_;
    bool was_closed_ = false;  ///< From the other end, or by the network.
    std::optional<Redirect> redirect_;
    Redirect place_;
    platform::Timer next_dialect_timer_{loop_, [this] { start_session(); }};
    platform::Timer tick_timer_{loop_, [this] { session_->tick(loop_.now()); }};

    RateReport report_;
    Instant reports_resume_at_ = Instant::min();
    bool acceptance_logged_ = false;  ///< On this connection.
    platform::Throttle rejections_{3, std::chrono::minutes(1)};
};

}  // namespace adit::pool
