#pragma once

#include <deque>

#include "rig/alerts/pace.hpp"
#include "rig/alerts/stored_alerts.hpp"

namespace adit::rig::alerts {

/// Decides what each target is sent, and when. It is given the time, and touches nothing outside.
class Policy {
public:
    /// News waits this long for more, and at most `longest_hold`.
    static constexpr Duration gather_time = std::chrono::seconds(3);
    static constexpr Duration longest_hold = std::chrono::seconds(20);
    static constexpr Duration heartbeat_period = std::chrono::minutes(1);
    static constexpr size_t max_queued = 50;  ///< For a webhook.

    struct Post {
        TargetId id;
        config::AlertTarget target;
        std::string text;
    };

    /// `stagger` differs between rigs, so that those which lose one pool do not all call in one second.
    explicit Policy(Duration stagger) : stagger_(stagger) {}

    /// A URL that replaces another takes over what that has yet to be told. Those that refused are tried
    /// again.
    void configure(const std::string& rig_name, const std::vector<config::AlertTarget>& targets, Instant now);

    TroubleBoard& board() { return board_; }
    void queue_for_webhooks(const std::string& json);

    /// Whether `observe` has anything to look for.
    bool watches() const;
    void observe(const Snapshot& rig, Instant now);

    /// Each target has at most one post under way, until it is `answered` or `abandoned`.
    std::vector<Post> take_due(Instant now);

    /// Returns a line for the log if the target has begun to fail, or fails in another way.
    std::optional<std::string> answered(TargetId id, const Outcome& outcome, Instant now);
    void abandoned(TargetId id);

    /// For some seconds, news does not wait.
    void hurry(Instant now);

    /// Whether a post is under way, or one can go by `deadline`.
    bool is_sending(Instant deadline) const;

    bool has(TargetId id) const;
    bool has_chat() const;
    std::vector<std::string> notices() const;

    /// Changes with each piece of news, and with each message.
    uint64_t revision() const { return board_.serial() + messages_; }
    StoredAlerts stored() const;
    /// After `configure`, and before all else.
    void restore(StoredAlerts stored, Instant now);

private:
    struct Channel {
        TargetId id;
        config::AlertTarget target;
        Pace pace;
        Bookmark bookmark;
        std::deque<std::string> queue;  ///< Of a webhook.
        Instant beat_due_at = Instant::min();
        std::optional<Serial> under_way;  ///< How far the post goes.
        std::string failure;
    };

    std::optional<std::string> due_text(const Channel& channel, Instant now) const;
    bool has_gathered(const TroubleBoard::News& news, Instant now) const;

    Duration stagger_;
    std::string rig_name_;
    std::vector<Channel> channels_;
    TroubleBoard board_;
    uint64_t messages_ = 0;
    Instant hurry_until_ = Instant::min();

    std::optional<Instant> observed_at_;
    bool is_well_ = false;
    Duration unwell_time_{};  ///< That time of being well has yet to make up for.
};

}  // namespace adit::rig::alerts
