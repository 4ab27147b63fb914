#pragma once

#include "platform/throttle.hpp"
#include "rig/snapshot.hpp"
#include "rig/watchdog/card_watchdog.hpp"
#include "rig/watchdog/fault_detector.hpp"
#include "rig/workers/worker_launcher.hpp"

namespace adit::rig {

/// One card of a mining rig, with all that looks after it.
class Card {
public:
    /// The config may change while a card lives; call `configure` then.
    struct Dependencies {
        platform::Loop& loop;
        const config::Config& config;
        WorkerLauncher& launcher;
        VariantMemory& variants;
        Machine& machine;
        IncidentLog& incidents;
        std::function<std::optional<Task>(const Card&)> next_task;
        std::function<void(const pool::Share&)> on_share;
        /// Takes the pool of its job off its list. False if that would leave none.
        std::function<bool(const Card&)> pass_over_pool;
        /// No worker can ever run on this card.
        std::function<void(const std::string& why)> on_unusable;
    };

    /// What the tuner has the card do in place of mining.
    struct Experiment {
        const algo::Algorithm* algorithm = nullptr;
        uint32_t height = 0;
        tune::Setting setting;
        /// The first wrong result, or any other fault, has ended it.
        std::function<void(const Fault&, bool permanent)> on_fault;
    };

    /// Why it gets no work. A rest for want of profit gives way to the tuner.
    enum class Pause { none, owner, schedule, loss };

    Card(const Dependencies& dependencies, const Device& device, const LaunchOverrides& overrides);
    Card(const Card&) = delete;
    Card& operator=(const Card&) = delete;

    /// Takes the card out of the rig. The card is of no use afterwards.
    void remove();

    /// `first_choice` is what the card is set up for until it has a job.
    void configure(const algo::Algorithm* first_choice);
    void set_job(const pool::JobPointer& job);
    void set_pause(Pause pause);
    void set_experiment(std::optional<Experiment> experiment);

    /// The card's part of the rig's cap. It gets no work while there is a reason to `hold` it back.
    void set_power_share(std::optional<double> limit_w, const std::string& hold);

    void take(const std::vector<hardware::Reading>& readings);
    void got_verdict(bool accepted) { ++(accepted ? accepted_ : rejected_); }
    void tick(Duration elapsed);

    CardControls& hardware() { return hardware_; }
    const CardControls& hardware() const { return hardware_; }
    CardWatchdog& watchdog() { return watchdog_; }
    const WorkerProcess& worker() const { return worker_; }
    const pool::JobPointer& job() const { return job_; }
    const std::string& hold() const { return hold_; }
    bool is_experimenting() const { return experiment_.has_value(); }
    bool is_paused() const { return pause_ != Pause::none && (pause_ != Pause::loss || !experiment_); }
    bool is_paused_by_owner() const { return pause_ == Pause::owner; }
    bool wants_work() const { return !is_paused() && hold_.empty() && !hardware_.hot(); }
    bool is_disabled() const { return !watchdog_.disabled_reason().empty(); }
    bool unusable() const { return unusable_; }
    /// Whether it is idle only because its job has no nonces left.
    bool lacks_nonces() const;

    DeviceSnapshot snapshot() const;

    /// What is wrong with it at this moment, and is neither a `Condition` nor in the snapshot. Empty for
    /// nothing.
    std::string notice() const;

private:
    WorkerProcess::Events worker_events();
    std::optional<Task> next_task();
    void refuse_job();
    void got_progress();
    void failed(const Fault& fault, bool permanent);
    void give_up(const Fault& fault);
    bool end_experiment(const Fault& fault, bool permanent);
    void check_heat();
    bool may_build_dataset();
    std::string state() const;
    std::string paused_by() const;

    const Dependencies& dependencies_;
    WorkerProcess& worker_;
    CardControls hardware_;
    CardWatchdog watchdog_;
    FaultDetector fault_detector_;
    Condition hot_{dependencies_.loop, dependencies_.incidents};
    Condition held_{dependencies_.loop, dependencies_.incidents, std::chrono::seconds(30)};

    pool::JobPointer job_;
    std::string memory_shortage_;  ///< For the job's dataset. Empty if that may fit.
    /// A refusal can end the very connection that the job came from, so it waits for the loop.
    platform::Timer refusal_timer_{dependencies_.loop, [this] { refuse_job(); }};
    const algo::Algorithm* algorithm_ = nullptr;
    std::optional<Experiment> experiment_;
    Pause pause_ = Pause::none;
    std::string hold_;
    bool unusable_ = false;
    uint64_t accepted_ = 0;
    uint64_t rejected_ = 0;
    uint64_t starts_seen_ = 1;
    std::optional<Instant> restarted_at_;
    uint64_t wrong_seen_ = 0;
    uint64_t wrong_logged_ = 0;
    platform::Throttle wrong_log_{1, std::chrono::minutes(1)};
};

}  // namespace adit::rig
