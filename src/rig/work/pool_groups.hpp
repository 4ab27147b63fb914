#pragma once

#include <map>
#include <set>

#include "config/config.hpp"
#include "pool/pool_list.hpp"
#include "rig/incidents/incident_log.hpp"
#include "rig/snapshot.hpp"

namespace adit::rig {

/// Cards with the same list of pools form a group, which has connections of its own.
class PoolGroups {
public:
    /// By card, the places of its pools among the config's.
    using Wishes = std::map<size_t, std::vector<size_t>>;

    /// What the cards of one group are doing.
    struct Activity {
        bool mining = false;
        bool lacks_nonces = false;
        double rate = 0;
    };

    PoolGroups(platform::Loop& loop, IncidentLog& incidents, pool::DialectMemory& dialects,
               pool::PoolList::Events events)
        : loop_(loop), incidents_(incidents), dialects_(dialects), events_(std::move(events)) {}

    /// A group takes over the connections of the one that its cards were in.
    void arrange(const config::Config& config, const Wishes& wishes);

    pool::PoolList& pools_of(size_t card) { return group_of_.at(card)->pools; }

    /// The one that the card's job is from, or null.
    const pool::Settings* pool_of(size_t card) const;
    bool is_on_backup(size_t card) const { return group_of_.at(card)->on_backup.is_set(); }

    /// False if it was not sent.
    bool submit(const pool::Share& share);

    /// Tells the pools how the last while has gone, and the owner of time on a backup pool, with no pool or
    /// with no nonces.
    void tick(Duration elapsed, const std::map<size_t, Activity>& by_card);

    /// Whether the first pool of each group has work, and has accepted a share that was sent since then. A
    /// group with none of `working_cards` needs no share.
    bool first_pools_pay(Instant since, const std::set<size_t>& working_cards) const;

    /// Whether the settings of every pool have proved unusable.
    bool all_stopped() const;

    /// One for each pool of the config, summed over the groups.
    std::vector<PoolSnapshot> snapshot(const config::Config& config,
                                       const std::vector<DeviceSnapshot>& cards) const;

private:
    struct Group {
        Group(platform::Loop& loop, IncidentLog& incidents, pool::DialectMemory& dialects,
              const pool::PoolList::Events& events);

        void review(bool lacks_nonces);

        std::string subject;  ///< "rig", or its cards where there are other groups.
        std::vector<size_t> places;
        pool::PoolList pools;
        Duration time_without_job{};
        Condition on_backup;
        Condition without_pool;
        Condition without_nonces;
    };

    /// What a group that is gone did at one pool, so that the pool's counts never go down.
    struct PastRecord {
        pool::Settings pool;
        pool::Client::Record record;
    };

    void keep_records(const Group& group);

    platform::Loop& loop_;
    IncidentLog& incidents_;
    pool::DialectMemory& dialects_;
    pool::PoolList::Events events_;
    std::vector<std::shared_ptr<Group>> groups_;
    std::map<size_t, std::shared_ptr<Group>> group_of_;
    std::vector<PastRecord> past_records_;
};

}  // namespace adit::rig
