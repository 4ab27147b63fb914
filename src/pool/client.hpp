#pragma once

#include <optional>

#include "platform/loop.hpp"
#include "platform/throttle.hpp"
#include "pool/credit_meter.hpp"
#include "pool/job.hpp"
#include "pool/reject_run.hpp"
#include "pool/settings.hpp"

namespace adit::pool {

/// The connection to one pool or node, and its record. A derived class speaks the protocol.
class Client {
public:
    /// Why a connection is over. `Failover` says what follows from each.
    enum class End { lost, misbehaved, ran_out, redirected, refused };

    /// These may call `close`, but not `open`.
    struct Events {
        std::function<void(const JobPointer&)> on_job;  ///< Null while there is no work for a moment.
        std::function<void(const Verdict&)> on_verdict;
        /// `wait` is that of a redirect.
        std::function<void(End, Duration wait)> on_end;
        /// `is_repeat` for a failure that is the same as the last, with no work between them.
        std::function<void(const std::string& text, bool is_repeat)> on_trouble;
    };

    struct Record {
        double difficulty = 0;
        uint64_t accepted = 0;
        uint64_t rejected = 0;
        CreditMeter credit;
        std::string last_error;
        uint64_t disconnects = 0;  ///< Of connections that had given work.
        Duration mined{};
        std::optional<Duration> reply_time;  ///< Of the last verdict.
        std::optional<Instant> last_accepted;
        Instant last_accepted_was_sent = Instant::min();
    };

    Client(platform::Loop& loop, Settings settings, const Timeouts& timeouts, Events events);
    virtual ~Client() = default;

    void open();
    void close();

    /// False if it is not sent, as when its job is another client's.
    virtual bool submit(const Share& share) = 0;

    /// For when a job's nonces have run out. False if there is no way to ask.
    virtual bool ask_for_work() { return false; }

    /// Of the cards that mine here, for a pool that wants to be told.
    virtual void set_rate(double /*rate*/) {}

    /// Ends the connection. May be called from within its events.
    void failed(const std::string& reason, End why = End::lost);

    /// For a fault that shows only over several connections.
    void report_trouble(const std::string& reason);

    void mined_for(Duration time);
    void rename(const std::string& name) { settings_.name = name; }
    const Settings& settings() const { return settings_; }
    const Record& record() const { return record_; }

protected:
    virtual void connect() = 0;
    virtual void disconnect() = 0;
    virtual void forget_redirect() {}

    // These may be called from within a connection's events: they leave `disconnect` to a timer.

    void got_job(const JobPointer& job);
    void got_verdict(const Verdict& verdict);
    /// A failure that waiting will not fix. Yet a source that has given work before is tried again.
    void refused(const std::string& reason);
    void reconnect_after(Duration least_wait);

    bool has_work() const { return phase_ == Phase::working; }
    bool is_closed() const { return phase_ == Phase::closed; }
    bool may_log();

    platform::Loop& loop_;
    Settings settings_;
    const Timeouts& timeouts_;

private:
    enum class Phase { closed, opening, working };

    void end(End why, Duration wait = {});

    Events events_;
    Record record_;
    platform::Timer disconnect_timer_;

    Phase phase_ = Phase::closed;
    RejectRun rejects_;       ///< Across connections.
    bool announced_ = false;  ///< Since it was last closed from outside.
    bool ever_gave_work_ = false;
    bool trouble_reported_ = false;  ///< Since it last gave work.
    platform::Throttle log_throttle_{10, std::chrono::minutes(1)};
};

/// An algorithm's way to mine solo.
struct NodeClientFactory {
    std::unique_ptr<Client> (*make)(platform::Loop&, Settings, const Timeouts&, Client::Events);
};

}  // namespace adit::pool
