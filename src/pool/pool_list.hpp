#pragma once

#include "pool/client.hpp"
#include "pool/failover.hpp"

namespace adit::pool {

struct DialectMemory;

/// Pools in order of preference: their clients, opened and closed as `Failover` orders.
class PoolList {
public:
    struct Events {
        /// Whenever `job` has changed.
        std::function<void()> on_job;
        std::function<void(const Verdict&)> on_verdict;
        std::function<void(const std::string& label, const std::string& text, bool is_repeat)> on_trouble;
        std::function<void()> on_pool_stopped;
    };

    PoolList(platform::Loop& loop, DialectMemory& dialects, Events events);

    /// A pool that is there already with the same settings keeps its connection, whatever its name or place.
    void set_pools(const std::vector<Settings>& pools, const Timeouts& timeouts);

    /// Null while no pool has work.
    const JobPointer& job() const { return job_; }

    /// The one that `job` is from.
    const Settings& active_settings() const { return client(failover_.active().value()).settings(); }

    /// False if it was not sent.
    bool submit(const Share& share);

    /// False if the pool cannot be asked.
    bool ask_for_work();

    /// Of the cards that work on `job`.
    void set_rate(double rate);

    /// The cards have worked on `job` for this long.
    void mined_for(Duration time);

    /// Cards have stood idle for this long, as `job` has no nonces left. If that keeps happening, a backup
    /// pool gets them.
    void lacked_nonces_for(Duration time);

    size_t size() const { return members_.size(); }
    const Client& client(size_t place) const { return *members_[place]->client; }
    Failover::State state(size_t place) const { return failover_.state(place); }
    bool has_failed(size_t place) const { return failover_.has_failed(place); }

private:
    struct Member {
        size_t place = 0;
        JobPointer job;
        Duration idle_time{};  ///< For want of nonces, less what mining has made up for.
        std::unique_ptr<Client> client;
    };

    std::unique_ptr<Member> make_member(const Settings& settings);
    void ended(const Member& member, Client::End why, Duration wait);
    void follow_failover();
    void give_orders();

    platform::Loop& loop_;
    DialectMemory& dialects_;
    Events events_;
    Timeouts timeouts_;
    Failover failover_;
    std::vector<std::unique_ptr<Member>> members_;
    JobPointer job_;
    platform::Timer order_timer_{loop_, [this] { give_orders(); }};
};

}  // namespace adit::pool
