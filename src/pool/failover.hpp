#pragma once

#include <optional>
#include <vector>

#include "platform/backoff.hpp"

namespace adit::pool {

/// Decides which pools of a list, best first, are to be connected, and which is mined. It is told what they
/// do and the time, and touches no socket. After each event, ask it for its `orders`.
class Failover {
public:
    /// A pool is `stopped` when its settings cannot work.
    enum class State { standby, connecting, mining, down, stopped };

    struct Order {
        size_t pool;
        bool connect;  ///< Or else hang up.
    };

    Duration failback = std::chrono::seconds(60);

    /// A new list: for each pool, its place in the old one, if it was there.
    void rearrange(const std::vector<std::optional<size_t>>& old_places);

    void got_job(size_t pool, Instant now);
    void sent_share(size_t pool) { pools_[pool].was_sent_shares = true; }
    void got_share_accepted(size_t pool);

    /// There is no connection, or there is one no more. Returns whether the pool's connections keep ending
    /// with no share accepted, which counts as `misbehaved`.
    bool lost(size_t pool, Instant now);

    /// It was left although it lets the rig in, so its next job proves nothing: while a worse pool may serve,
    /// it waits the failback time, and twice as long each time until it accepts a share.
    void misbehaved(size_t pool, Instant now);

    /// Its jobs have too few nonces. As `misbehaved`, but accepted shares do not shorten the waits.
    void ran_out(size_t pool, Instant now);
    bool is_worth_leaving(size_t pool, Instant now) const;

    /// Returns as `lost` does.
    bool redirected(size_t pool, Duration wait, Instant now);
    void stop(size_t pool);

    std::vector<Order> orders(Instant now);

    /// When there will next be an order if nothing happens.
    std::optional<Instant> next_order_time() const;

    std::optional<size_t> active() const;
    State state(size_t pool) const { return pools_[pool].state; }
    bool has_failed(size_t pool) const { return pools_[pool].failures > 0; }
    bool backup_may_serve(size_t pool) const;

private:
    /// What is held against a pool, also while it stands by.
    struct Record {
        int strikes = 0;      ///< For connections that ended with no share accepted.
        int suspensions = 0;  ///< Since it last accepted a share.
        std::optional<Instant> ran_out_at;
    };

    struct Status {
        State state = State::standby;
        int failures = 0;  ///< Since it last gave work.
        Instant since;     ///< Of the state.
        bool was_sent_shares = false;
        bool proved_healthy = false;
        platform::Backoff backoff;
        Duration wait{};
        Duration asked_wait{};  ///< By a redirect.
        bool suspended = false;
        Record record;
    };

    bool end_connection(size_t pool, bool has_failed, Instant now);
    Instant suspension_end(const Status& pool) const;
    static void go_down(Status& pool, Instant now);
    size_t pools_wanted() const;
    Instant retry_time(size_t pool) const;

    std::vector<Status> pools_;
};

}  // namespace adit::pool
