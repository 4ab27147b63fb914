#include "pool/pool_list.hpp"

#include "platform/text.hpp"
#include "pool/stratum_client.hpp"

namespace adit::pool {
namespace {

/// A pool loses the cards when they idle for this long, beyond a tenth of the time that they mine.
constexpr Duration max_idle_time = std::chrono::seconds(2);
constexpr int mining_to_idling = 10;

bool same_but_for_name(Settings one, const Settings& other) {
    one.name = other.name;
    return one == other;
}

}  // namespace

PoolList::PoolList(platform::Loop& loop, DialectMemory& dialects, Events events)
    : loop_(loop), dialects_(dialects), events_(std::move(events)) {}

void PoolList::set_pools(const std::vector<Settings>& pools, const Timeouts& timeouts) {
    timeouts_ = timeouts;
    failover_.failback = timeouts.failback;
    std::vector<std::unique_ptr<Member>> old = std::exchange(members_, {});
    std::vector<std::optional<size_t>> old_places;
    for (const Settings& settings : pools) {
        const auto kept = std::ranges::find_if(old, [&](const std::unique_ptr<Member>& member) {
            return member && same_but_for_name(member->client->settings(), settings);
        });
        old_places.push_back(kept != old.end() ? std::optional((*kept)->place) : std::nullopt);
        members_.push_back(kept != old.end() ? std::move(*kept) : make_member(settings));
        members_.back()->place = members_.size() - 1;
        members_.back()->client->rename(settings.name);
    }
    failover_.rearrange(old_places);
    follow_failover();
}

std::unique_ptr<PoolList::Member> PoolList::make_member(const Settings& settings) {
    auto owner = std::make_unique<Member>();
    Member& member = *owner;
    Client::Events events{
        .on_job =
            [this, &member](const JobPointer& job) {
                member.job = job;
                failover_.got_job(member.place, loop_.now());
                follow_failover();
            },
        .on_verdict =
            [this, &member](const Verdict& verdict) {
                if (verdict.accepted) failover_.got_share_accepted(member.place);
                events_.on_verdict(verdict);
            },
        .on_end = [this, &member](Client::End why, Duration wait) { ended(member, why, wait); },
        .on_trouble =
            [this, &member](const std::string& text, bool is_repeat) {
                events_.on_trouble(member.client->settings().label(), text, is_repeat);
            }};
    if (settings.node) {
        member.client =
            settings.algorithm->node_client()->make(loop_, settings, timeouts_, std::move(events));
    } else {
        member.client =
            std::make_unique<StratumClient>(loop_, settings, timeouts_, std::move(events), dialects_);
    }
    return owner;
}

/// Each is offered it, since a node takes a block even after the cards have moved on.
bool PoolList::submit(const Share& share) {
    const auto taker =
        std::ranges::find_if(members_, [&](const auto& member) { return member->client->submit(share); });
    if (taker != members_.end()) failover_.sent_share((*taker)->place);
    return taker != members_.end();
}

bool PoolList::ask_for_work() {
    const auto active = failover_.active();
    return active && members_[*active]->client->ask_for_work();
}

void PoolList::set_rate(double rate) {
    for (const auto& member : members_)
        member->client->set_rate(member->place == failover_.active() ? rate : 0);
}

void PoolList::mined_for(Duration time) {
    const auto active = failover_.active();
    if (!active) return;
    Member& member = *members_[*active];
    member.client->mined_for(time);
    member.idle_time = std::max(member.idle_time - time / mining_to_idling, Duration{});
}

void PoolList::lacked_nonces_for(Duration time) {
    const auto active = failover_.active();
    if (!active) return;
    Member& member = *members_[*active];
    member.idle_time = std::min(member.idle_time + time, max_idle_time);
    if (member.idle_time == max_idle_time && failover_.is_worth_leaving(*active, loop_.now()))
        member.client->failed("its jobs have too few nonces to keep the cards busy", Client::End::ran_out);
}

void PoolList::ended(const Member& member, Client::End why, Duration wait) {
    const Instant now = loop_.now();
    bool pays_nothing = false;
    switch (why) {
        case Client::End::lost: pays_nothing = failover_.lost(member.place, now); break;
        case Client::End::misbehaved: failover_.misbehaved(member.place, now); break;
        case Client::End::ran_out: failover_.ran_out(member.place, now); break;
        case Client::End::redirected: pays_nothing = failover_.redirected(member.place, wait, now); break;
        case Client::End::refused: failover_.stop(member.place); break;
    }
    if (pays_nothing) {
        member.client->report_trouble("its connections keep ending with no share accepted");
    } else if (wait > Duration{}) {
        member.client->report_trouble("it has asked for a wait of " + platform::duration_text(wait));
    }
    follow_failover();
    if (why == Client::End::refused) events_.on_pool_stopped();
}

/// Orders wait for the timer, since this may be inside the very connection that one would end.
void PoolList::follow_failover() {
    order_timer_.start({});
    const auto active = failover_.active();
    const JobPointer job = active ? members_[*active]->job : nullptr;
    if (std::exchange(job_, job) != job) events_.on_job();
}

void PoolList::give_orders() {
    for (const auto [place, connect] : failover_.orders(loop_.now())) {
        Member& member = *members_[place];
        member.job.reset();
        member.idle_time = {};
        connect ? member.client->open() : member.client->close();
    }
    if (const auto time = failover_.next_order_time()) order_timer_.start(*time - loop_.now());
}

}  // namespace adit::pool
