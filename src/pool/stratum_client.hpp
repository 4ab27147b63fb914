#pragma once

#include "platform/connection.hpp"
#include "pool/client.hpp"
#include "pool/stratum_session.hpp"

namespace adit::pool {

/// Joins a stratum session to a connection.
class StratumClient final : public Client {
public:
    using Client::Client;

    bool submit(const Share& share) override;

private:
    void connect() override;
    void disconnect() override;
    void forget_redirect() override { redirect_.reset(); }
    void converse();
    StratumSession::Events session_events();
    void ended(const std::string& reason, End why);
    void judged(const Verdict& verdict);
    void redirected(const Redirect& redirect);

    std::optional<StratumSession> session_;
    std::optional<platform::Connection> connection_;
    std::optional<Redirect> redirect_;
    Redirect place_;
    /// The last that was tried, and so the one that worked, if any did.
    EtchashDialect dialect_ =
        settings_.dialect == EtchashDialect::automatic ? EtchashDialect::ethereum_stratum : settings_.dialect;
    std::string other_dialects_failure_;  ///< Since `connect`.
    platform::Timer other_dialect_timer_{loop_, [this] { converse(); }};
    platform::Timer timeout_timer_{loop_, [this] { session_->check_timeouts(loop_.now()); }};
    bool acceptance_logged_ = false;  ///< On this connection.
    platform::Throttle rejections_{3, std::chrono::minutes(1)};
};

}  // namespace adit::pool
