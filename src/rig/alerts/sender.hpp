#pragma once

#include <map>

#include "config/config.hpp"
#include "platform/state_file.hpp"
#include "rig/alerts/policy.hpp"

namespace adit::rig::alerts {

/// Joins the `Policy` to the rig, the clock, the network and the disk. Each target has a call of its own, so
/// none waits for another.
class Sender {
public:
    explicit Sender(const platform::StateFolder& state);

    void configure(const config::Config& config);

    /// Takes up where the last run left off. After `configure`.
    void load();

    /// From `snapshot` it learns the cards' names, and whether they work. It is never called from within a
    /// call of this class.
    void watch(std::function<Snapshot()> snapshot) { snapshot_ = std::move(snapshot); }

    /// `condition` names one that lasts, for `release`.
    void raise(const Problem& problem, Duration so_far, std::optional<uint64_t> condition);
    void release(uint64_t condition);
    void post_to_webhooks(const std::string& json);

    /// The clock has been set, and shows how long ago the last run crashed.
    void backdate_crash(double age_s);

    /// The rig's trouble of this kind has not come about after all, and so will have no end.
    void withdraw(const std::string& kind);

    /// Sends what is waiting now, as before a reboot.
    void hurry();

    /// The run ends. Blocks for up to `longest_wait` to send what is waiting, and stores the rest. What
    /// happens later is ignored: a condition that ends with the process is not over.
    void finish(Duration longest_wait);

    std::vector<std::string> notices() const { return policy_.notices(); }

private:
    /// A problem that is raised, or with none a condition that is released.
    struct Arrival {
        std::optional<Problem> problem;
        Duration so_far{};
        std::optional<uint64_t> condition;
    };

    void tick();
    void take_arrivals();
    void start_calls(platform::Loop& loop);
    void answered(const Policy::Post& post, const Outcome& outcome);
    void end_calls();
    void save();

    platform::Loop& loop_;
    Policy policy_;
    std::string proxy_;
    std::function<Snapshot()> snapshot_;
    Snapshot rig_;  ///< The last one.
    std::vector<Arrival>
        arrivals_;  ///< Until the loop's next turn, when the rig can be asked for a snapshot.
    std::map<TargetId, platform::HttpCall> calls_;
    bool is_finished_ = false;

    platform::StateFile file_;
    bool has_file_ = false;
    uint64_t saved_revision_ = 0;
    uint64_t saved_edits_ = 0;
    Instant saved_at_ = Instant::min();
    platform::Timer timer_;
};

}  // namespace adit::rig::alerts
