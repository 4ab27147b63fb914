#include "pool/failover.hpp"

#include <span>

namespace adit::pool {
namespace {

/// A connection that mined this long was healthy, so the next reconnect is a first one again.
constexpr Duration sound_connection = std::chrono::seconds(10);
constexpr int max_bench_doublings = 4;

/// Two connections whose shares all went unpaid are enough, or three that were too short for a share. After
/// its wait a pool starts with one strike.
constexpr int max_strikes = 3;
constexpr Duration short_connection = std::chrono::minutes(1);

/// A pool that has kept the cards this long has nonces enough.
constexpr Duration ample_connection = std::chrono::minutes(10);

}  // namespace

void Failover::rearrange(const std::vector<std::optional<size_t>>& old_places) {
    std::vector<Status> pools;
    pools.reserve(old_places.size());
    for (const std::optional<size_t>& place : old_places) {
        // The owner has been at work, and may have fixed a stopped one.
        pools.push_back(place && state(*place) != State::stopped ? pools_[*place] : Status{});
    }
    pools_ = std::move(pools);
}

void Failover::got_job(size_t pool, Instant now) {
    Status& standing = pools_[pool];
    if (standing.state != State::connecting) return;
    standing.state = State::mining;
    standing.since = now;
    standing.failures = 0;
}

void Failover::got_share_accepted(size_t pool) {
    pools_[pool].proved_healthy = true;
    Record& record = pools_[pool].record;
    record.strikes = 0;
    if (!record.ran_out_at) record.suspensions = 0;
}

bool Failover::lost(size_t pool, Instant now) {
    return end_connection(pool, true, now);
}

bool Failover::redirected(size_t pool, Duration wait, Instant now) {
    // A pool that only ever redirects has failed, and no card is to sit out a wait.
    const bool suspended = end_connection(pool, state(pool) != State::mining || wait > Duration{}, now);
    pools_[pool].asked_wait = wait;
    return suspended;
}

bool Failover::end_connection(size_t pool, bool has_failed, Instant now) {
    Status& standing = pools_[pool];
    if (standing.state == State::mining && !standing.proved_healthy) {
        if (standing.was_sent_shares || now - standing.since < short_connection) {
            standing.record.strikes += standing.was_sent_shares ? 2 : 1;
        } else {
            standing.record = {};  // as with a node, whose shares are rare
        }
    }
    if (standing.record.strikes >= max_strikes) {
        misbehaved(pool, now);
        return true;
    }
    standing.failures += has_failed ? 1 : 0;
    go_down(standing, now);
    return false;
}

void Failover::misbehaved(size_t pool, Instant now) {
    Status& standing = pools_[pool];
    ++standing.failures;
    go_down(standing, now);
    standing.suspended = true;
    standing.record.strikes = 1;
    standing.record.suspensions = std::min(standing.record.suspensions, max_bench_doublings) + 1;
}

void Failover::ran_out(size_t pool, Instant now) {
    misbehaved(pool, now);
    pools_[pool].record.ran_out_at = now;
}

/// Not again at once: then the backup pool has just failed to take over.
bool Failover::is_worth_leaving(size_t pool, Instant now) const {
    const std::optional<Instant>& last = pools_[pool].record.ran_out_at;
    return backup_may_serve(pool) && (!last || now >= *last + failback);
}

void Failover::stop(size_t pool) {
    pools_[pool].state = State::stopped;
    ++pools_[pool].failures;
}

void Failover::go_down(Status& pool, Instant now) {
    if (pool.state == State::mining && (pool.proved_healthy || now - pool.since >= sound_connection))
        pool.backoff.reset();
    if (pool.state == State::mining && pool.proved_healthy && now - pool.since >= ample_connection)
        pool.record = {};
    pool.state = State::down;
    pool.asked_wait = {};
    pool.since = now;
    pool.wait = pool.backoff.next();
    pool.suspended = false;
}

std::vector<Failover::Order> Failover::orders(Instant now) {
    std::vector<Order> orders;
    const std::optional<size_t> mined = active();
    const size_t wanted = pools_wanted();
    for (size_t i = 0; i < pools_.size(); ++i) {
        Status& pool = pools_[i];
        if (pool.state == State::stopped || i == mined) continue;
        if (i >= wanted) {
            // A better pool's next try may be short, and must not end this one's wait.
            if (pool.suspended && now < suspension_end(pool)) continue;
            if (pool.state != State::standby) orders.push_back({i, false});
            pool = {.record = pool.record};
        } else if (pool.state == State::standby || (pool.state == State::down && now >= retry_time(i))) {
            pool.state = State::connecting;
            pool.was_sent_shares = pool.proved_healthy = pool.suspended = false;
            orders.push_back({i, true});
        }
    }
    return orders;
}

std::optional<Instant> Failover::next_order_time() const {
    std::optional<Instant> next;
    for (size_t i = 0; i < pools_.size(); ++i) {
        if (state(i) != State::down) continue;
        const bool sits_out = i >= pools_wanted() && pools_[i].suspended;
        next = std::min(next.value_or(Instant::max()), sits_out ? suspension_end(pools_[i]) : retry_time(i));
    }
    return next;
}

std::optional<size_t> Failover::active() const {
    const auto best = std::ranges::find(pools_, State::mining, &Status::state);
    return best != pools_.end() ? std::optional<size_t>(best - pools_.begin()) : std::nullopt;
}

/// Each pool is tried once all better ones have failed.
size_t Failover::pools_wanted() const {
    return static_cast<size_t>(std::ranges::find(pools_, 0, &Status::failures) - pools_.begin()) + 1;
}

bool Failover::backup_may_serve(size_t pool) const {
    return std::ranges::count(std::span(pools_).subspan(pool + 1), 0, &Status::failures) > 0;
}

Instant Failover::suspension_end(const Status& pool) const {
    return pool.since + failback * (1 << std::max(pool.record.suspensions - 1, 0));
}

Instant Failover::retry_time(size_t index) const {
    const Status& pool = pools_[index];
    const Instant earliest = pool.since + pool.asked_wait;
    if (pool.suspended && backup_may_serve(index)) return std::max(earliest, suspension_end(pool));
    // The first retry is quick even so: most lost connections are a moment's trouble.
    return std::max(earliest, pool.since + (active() && pool.failures > 1 ? failback : pool.wait));
}

}  // namespace adit::pool
