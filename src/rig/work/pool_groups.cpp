#include "rig/work/pool_groups.hpp"

namespace adit::rig {
namespace {

using PoolState = pool::Failover::State;

/// Where groups differ on a pool, the earlier of these is shown.
constexpr std::array<std::pair<PoolState, std::string_view>, 5> pool_states = {
    {{PoolState::mining, "mining"},
     {PoolState::stopped, "stopped"},
     {PoolState::down, "down"},
     {PoolState::connecting, "connecting"},
     {PoolState::standby, "standby"}}};

/// A pool that is back within this has had a moment's trouble, which is an incident of its own.
constexpr Duration reconnect_time = std::chrono::milliseconds(1500);

/// With no pool failed yet, one that has given no work for this long is overdue.
constexpr Duration login_time = std::chrono::seconds(5);

size_t rank_of(PoolState state) {
    return std::ranges::find(pool_states, state, [](const auto& entry) { return entry.first; }) -
           pool_states.begin();
}

void add_record(PoolSnapshot& pool, const pool::Client::Record& record) {
    pool.accepted += record.accepted;
    pool.rejected += record.rejected;
    pool.disconnects += record.disconnects;
    pool.mined_s = std::max(pool.mined_s, to_seconds(record.mined));
    if (record.reply_time)
        pool.reply_ms = std::max(pool.reply_ms.value_or(0), 1000 * to_seconds(*record.reply_time));
    if (!record.last_accepted) return;
    const double age_s = to_seconds(Clock::now() - *record.last_accepted);
    pool.last_accepted_s = std::min(pool.last_accepted_s.value_or(age_s), age_s);
}

}  // namespace

PoolGroups::Group::Group(platform::Loop& loop, IncidentLog& incidents, pool::DialectMemory& dialects,
                         const pool::PoolList::Events& events)
    : pools(loop, dialects, events),
      on_backup(loop, incidents, reconnect_time),
      without_pool(loop, incidents, reconnect_time),
      without_nonces(loop, incidents, reconnect_time) {}

void PoolGroups::Group::review(bool lacks_nonces) {
    const std::string first = pools.client(0).settings().label();
    const std::string& error = pools.client(0).record().last_error;
    const std::string cause = error.empty() ? "" : formatted("; {}: {}", first, error);
    const std::string whose = subject == "rig" ? "" : subject + ": ";
    const auto problem = [&](const char* kind, const std::string& text, const std::string& more) {
        return Problem{.kind = kind, .subject = subject, .text = text, .notice = whose + text + more};
    };

    if (!pools.job() && (pools.has_failed(0) || without_pool.is_set() || time_without_job >= login_time)) {
        without_pool.set(problem("no_pool", "no pool has work, so the cards are idle", cause));
    } else {
        without_pool.clear();
    }
    const std::string mined = pools.job() ? pools.active_settings().label() : "";
    if (pools.job() && pools.state(0) != PoolState::mining && pools.has_failed(0)) {
        on_backup.set(
            problem("spare", formatted("mining at the backup {}, in place of {}", mined, first), cause));
    } else {
        on_backup.clear();
    }
    if (pools.job() && lacks_nonces) {
        without_nonces.set(problem(
            "no_nonces", formatted("the job of {} has no nonces left, so cards are idle", mined), ""));
    } else {
        without_nonces.clear();
    }
}

void PoolGroups::arrange(const config::Config& config, const Wishes& wishes) {
    std::map<std::vector<size_t>, std::shared_ptr<Group>> by_places;
    const auto inherit = [&](bool only_unchanged) {
        for (const auto& [card, places] : wishes) {
            const auto old = group_of_.find(card);
            if (old == group_of_.end() || by_places.contains(places)) continue;
            if (only_unchanged && old->second->places != places) continue;
            if (std::erase(groups_, old->second) > 0) by_places[places] = old->second;
        }
    };
    inherit(true);
    inherit(false);

    for (const auto& group : groups_) keep_records(*group);
    std::erase_if(past_records_,
                  [&](const PastRecord& past) { return std::ranges::count(config.pools, past.pool) == 0; });
    group_of_.clear();
    groups_.clear();
    for (const auto& [card, places] : wishes) {
        std::shared_ptr<Group>& group = by_places[places];
        if (!group) group = std::make_shared<Group>(loop_, incidents_, dialects_, events_);
        group_of_[card] = group;
    }
    for (const auto& [places, group] : by_places) {
        std::vector<pool::Settings> pools;
        for (const size_t place : places) pools.push_back(config.pools[place]);
        groups_.push_back(group);
        group->places = places;
        std::set<size_t> cards;
        for (const auto& [card, own] : group_of_) {
            if (own == group) cards.insert(card);
        }
        group->subject = by_places.size() == 1 ? "rig" : cards_text(cards);
        group->pools.set_pools(pools, config.timeouts);
    }
}

void PoolGroups::keep_records(const Group& group) {
    for (size_t i = 0; i < group.pools.size(); ++i) {
        const pool::Client& client = group.pools.client(i);
        const auto known = std::ranges::find(past_records_, client.settings(), &PastRecord::pool);
        pool::Client::Record& sum =
            (known != past_records_.end() ? *known
                                          : past_records_.emplace_back(PastRecord{client.settings()}))
                .record;
        sum.accepted += client.record().accepted;
        sum.rejected += client.record().rejected;
        sum.disconnects += client.record().disconnects;
        sum.mined = std::max(sum.mined, client.record().mined);
        sum.last_accepted = std::max(sum.last_accepted, client.record().last_accepted);
    }
}

const pool::Settings* PoolGroups::pool_of(size_t card) const {
    const pool::PoolList& pools = group_of_.at(card)->pools;
    return pools.job() ? &pools.active_settings() : nullptr;
}

/// A card may have changed its group since it was given the work.
bool PoolGroups::submit(const pool::Share& share) {
    return std::ranges::any_of(groups_, [&](const auto& group) { return group->pools.submit(share); });
}

void PoolGroups::tick(Duration elapsed, const std::map<size_t, Activity>& by_card) {
    for (const auto& group : groups_) {
        Activity any;
        for (const auto& [card, activity] : by_card) {
            if (group_of_.at(card) != group) continue;
            any.mining = any.mining || activity.mining;
            any.lacks_nonces = any.lacks_nonces || activity.lacks_nonces;
            any.rate += activity.rate;
        }
        group->pools.set_rate(any.rate);
        if (any.mining) group->pools.mined_for(elapsed);
        if (any.lacks_nonces) group->pools.lacked_nonces_for(elapsed);
        group->time_without_job = group->pools.job() ? Duration{} : group->time_without_job + elapsed;
        group->review(any.lacks_nonces);
    }
}

bool PoolGroups::first_pools_pay(Instant since, const std::set<size_t>& working_cards) const {
    std::set<size_t> paying;
    for (const auto& group : groups_) {
        if (group->pools.client(0).record().last_accepted_was_sent >= since)
            paying.insert(group->places.front());
    }
    return !paying.empty() && std::ranges::all_of(group_of_, [&](const auto& entry) {
        const auto& [card, group] = entry;
        return paying.contains(group->places.front()) ||
               (!working_cards.contains(card) && group->pools.state(0) == PoolState::mining);
    });
}

bool PoolGroups::all_stopped() const {
    for (const auto& group : groups_) {
        for (size_t i = 0; i < group->pools.size(); ++i) {
            if (group->pools.state(i) != PoolState::stopped) return false;
        }
    }
    return true;
}

std::vector<PoolSnapshot> PoolGroups::snapshot(const config::Config& config,
                                               const std::vector<DeviceSnapshot>& cards) const {
    std::vector<PoolSnapshot> pools;
    pools.reserve(config.pools.size());
    for (const pool::Settings& settings : config.pools) {
        pools.push_back({.name = settings.name,
                         .url = settings.url(),
                         .user = settings.user,
                         .algo = std::string(settings.algorithm->name),
                         .coin = settings.coin,
                         .state = "standby",
                         .unit = std::string(settings.algorithm->unit)});
        const auto past = std::ranges::find(past_records_, settings, &PastRecord::pool);
        if (past != past_records_.end()) add_record(pools.back(), past->record);
    }
    std::vector<size_t> ranks(pools.size(), pool_states.size());
    for (const auto& group : groups_) {
        for (size_t i = 0; i < group->pools.size(); ++i) {
            const size_t place = group->places[i];
            const pool::Client::Record& record = group->pools.client(i).record();
            const PoolState state = group->pools.state(i);
            PoolSnapshot& pool = pools[place];
            add_record(pool, record);
            if (state == PoolState::mining) {
                pool.credited_rate += record.credit.rate();
                for (const DeviceSnapshot& card : cards)
                    pool.rate += group_of_.at(card.index) == group ? card.rate : 0;
            }
            if (rank_of(state) >= ranks[place]) continue;
            ranks[place] = rank_of(state);
            pool.state = pool_states[ranks[place]].second;
            pool.difficulty = record.difficulty;
            pool.last_error = record.last_error;
        }
    }
    return pools;
}

}  // namespace adit::rig
