#include "rig/alerts/policy.hpp"

#include <algorithm>
#include <utility>

#include "platform/format.hpp"
#include "rig/alerts/message.hpp"

namespace adit::rig::alerts {
namespace {

constexpr Duration hurry_time = std::chrono::seconds(10);

/// So that a rig which only mines for moments, between restarts or reconnects, has no heartbeat.
constexpr Duration most_unwell_time = std::chrono::seconds(20);

/// To be asked to wait for less is routine where rigs share a URL.
constexpr Duration routine_wait = std::chrono::minutes(1);

TargetId id_of(const config::AlertTarget& target) {
    return std::hash<std::string>{}(target.url.whole) + static_cast<size_t>(target.service);
}

}  // namespace

void Policy::configure(const std::string& rig_name, const std::vector<config::AlertTarget>& targets,
                       Instant now) {
    rig_name_ = rig_name;
    const std::vector<Channel> before = std::exchange(channels_, {});
    for (const config::AlertTarget& target : targets) {
        if (const auto same = std::ranges::find(before, id_of(target), &Channel::id); same != before.end()) {
            channels_.push_back(*same);
            channels_.back().target = target;
            channels_.back().pace.forgive();
            continue;
        }
        Channel channel{
            id_of(target), target, Pace(target.service, stagger_, now), {.joined = board_.serial()}};
        for (const Channel& old : before) {
            if (old.target.name != target.name || std::ranges::count(targets, old.id, id_of) > 0) continue;
            channel.bookmark = old.bookmark;
            channel.queue = old.queue;
        }
        channels_.push_back(std::move(channel));
    }
}

void Policy::queue_for_webhooks(const std::string& json) {
    for (Channel& channel : channels_) {
        if (channel.target.service != Service::webhook) continue;
        // The first is on its way, and the newest matter most.
        if (channel.queue.size() == max_queued) channel.queue.erase(channel.queue.begin() + 1);
        channel.queue.push_back(json);
    }
}

bool Policy::watches() const {
    return board_.has_open() || std::ranges::any_of(channels_, [](const Channel& channel) {
               return channel.target.service == Service::heartbeat;
           });
}

void Policy::observe(const Snapshot& rig, Instant now) {
    board_.observe(rig, now);
    Serial told = board_.serial();
    for (const Channel& channel : channels_) {
        if (is_chat(channel.target.service))
            told = std::min(told, std::max(channel.bookmark.told, channel.bookmark.joined));
    }
    board_.forget(told, now);

    const Duration elapsed = now - std::exchange(observed_at_, now).value_or(now);
    const bool healthy = is_healthy(rig);
    unwell_time_ = std::clamp(unwell_time_ + (healthy ? -elapsed : elapsed), Duration{}, most_unwell_time);
    is_well_ = healthy && unwell_time_ == Duration{};
}

std::vector<Policy::Post> Policy::take_due(Instant now) {
    std::vector<Post> posts;
    for (Channel& channel : channels_) {
        if (channel.under_way || !channel.pace.allows(now, now < hurry_until_)) continue;
        if (std::optional<std::string> text = due_text(channel, now)) {
            channel.under_way = board_.serial();
            posts.push_back({channel.id, channel.target, std::move(*text)});
        }
    }
    return posts;
}

std::optional<std::string> Policy::due_text(const Channel& channel, Instant now) const {
    if (channel.target.service == Service::webhook)
        return channel.queue.empty() ? std::nullopt : std::optional(channel.queue.front());
    if (channel.target.service == Service::heartbeat) {
        // Not on the way to a reboot or an exit.
        const bool beats = is_well_ && now >= channel.beat_due_at && now >= hurry_until_;
        return beats ? std::optional<std::string>("") : std::nullopt;
    }
    const TroubleBoard::News news = board_.news_for(channel.bookmark);
    if (news.empty() || !has_gathered(news, now)) return std::nullopt;
    return compose(news, rig_name_, channel.target.service, now);
}

/// It also waits for what is about to be over, so that a moment's trouble is one message and not two.
bool Policy::has_gathered(const TroubleBoard::News& news, Instant now) const {
    if (now < hurry_until_ || news.items.empty()) return true;
    const Instant latest = news.first_at + longest_hold;
    return now >= latest + stagger_ ||
           (now >= news.last_at + gather_time + stagger_ && !board_.ends_one_by(latest));
}

std::optional<std::string> Policy::answered(TargetId id, const Outcome& outcome, Instant now) {
    using Kind = Outcome::Kind;
    Channel& channel = *std::ranges::find(channels_, id, &Channel::id);
    const Serial reach = std::exchange(channel.under_way, std::nullopt).value();
    const Instant paid_at = channel.pace.debt.paid_at;
    channel.pace.take(outcome, now);
    if (is_chat(channel.target.service) && channel.pace.debt.paid_at != paid_at) ++messages_;

    const bool is_delivered = outcome.kind == Kind::delivered;
    if (!channel.queue.empty() && (is_delivered || outcome.kind == Kind::refused)) channel.queue.pop_front();
    if (is_delivered) {
        channel.bookmark.told = reach;
        channel.beat_due_at = now + heartbeat_period;
    }
    if (outcome.kind == Kind::limited && outcome.wait > Duration{} && outcome.wait <= routine_wait)
        return std::nullopt;

    const bool was_failing = !std::exchange(channel.failure, outcome.why).empty();
    const bool is_final = outcome.kind == Kind::deleted;
    if (is_delivered || (was_failing && !is_final)) return std::nullopt;
    return formatted("{} {}: {}", channel.target.name, channel.target.url.shown, outcome.why);
}

void Policy::abandoned(TargetId id) {
    std::ranges::find(channels_, id, &Channel::id)->under_way.reset();
}

void Policy::hurry(Instant now) {
    hurry_until_ = now + hurry_time;
    for (Channel& channel : channels_) channel.pace.hurry();
}

bool Policy::is_sending(Instant deadline) const {
    return std::ranges::any_of(channels_, [&](const Channel& channel) {
        return channel.under_way ||
               (channel.pace.allows(deadline, deadline < hurry_until_) && due_text(channel, deadline));
    });
}

bool Policy::has(TargetId id) const {
    return std::ranges::count(channels_, id, &Channel::id) > 0;
}

bool Policy::has_chat() const {
    return std::ranges::any_of(channels_,
                               [](const Channel& channel) { return is_chat(channel.target.service); });
}

std::vector<std::string> Policy::notices() const {
    std::vector<std::string> lines;
    for (const Channel& channel : channels_) {
        if (channel.failure.empty()) continue;
        const std::string& name = channel.target.name;
        const std::string what = channel.target.service == Service::heartbeat
                                     ? name + " does not reach its monitor"
                                     : "alerts do not reach " + (name == "webhook" ? "the webhook" : name);
        lines.push_back(formatted("{}: {}{}", what, channel.failure,
                                  channel.pace.has_given_up() ? "; 'adit reload' tries it again" : ""));
    }
    return lines;
}

StoredAlerts Policy::stored() const {
    StoredAlerts stored{board_.contents()};
    for (const Channel& channel : channels_) {
        if (is_chat(channel.target.service))
            stored.targets.push_back({channel.id, channel.target.name, channel.bookmark, channel.pace.debt});
    }
    return stored;
}

void Policy::restore(StoredAlerts stored, Instant now) {
    board_.restore(std::move(stored.board), now);
    for (Channel& channel : channels_) {
        channel.bookmark.joined = board_.serial();
        for (const StoredAlerts::Target& old : stored.targets) {
            if (old.id == channel.id) channel.pace.debt = old.debt;
            if (old.id == channel.id || (old.name == channel.target.name && !has(old.id)))
                channel.bookmark = old.bookmark;
            if (old.id == channel.id) break;
        }
    }
}

}  // namespace adit::rig::alerts
