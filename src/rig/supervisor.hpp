#pragma once

#include "rig/card_lister.hpp"
#include "rig/incidents/downtime.hpp"
#include "rig/money/chooser.hpp"
#include "rig/money/energy_meter.hpp"
#include "rig/owner_pause.hpp"
#include "rig/power/hardware_notices.hpp"
#include "rig/power/power_cap.hpp"
#include "rig/power/tuner.hpp"
#include "rig/watchdog/driver_watchdog.hpp"
#include "rig/watchdog/missing_cards.hpp"
#include "rig/work/pool_groups.hpp"
#include "rig/work/stored_dialect_memory.hpp"
#include "rig/work/stored_work_source.hpp"

namespace adit::rig {

/// Nothing has been mined in this run, and no card, or no pool, has any prospect of working.
struct DeadEnd {
    std::string why;
    bool is_of_cards = false;  ///< Rather than of the pools.
};

/// Joins the pools to the cards: jobs one way, shares the other. It mines while the loop runs.
class Supervisor {
public:
    struct Options {
        CardLister& lister;  ///< It may still be at work.
        Inventory inventory;
        std::vector<std::string> chosen_by_flag;  ///< In place of the config's choice.
        LaunchOverrides overrides;
        hardware::Link::Options helper;
        std::optional<int64_t> last_seen_alive;  ///< Of the miner before, if that crashed.
    };

    Supervisor(platform::Loop& loop, config::Config config, Options options,
               std::function<void()> on_accepted, std::function<void(const DeadEnd&)> on_dead_end);

    /// Throws config::Error for a config that these cards cannot follow, and returns what to warn of.
    std::vector<std::string> vet(const config::Config& config) const;

    /// For a config that has been vetted. It touches only what has changed.
    void reconfigure(config::Config config);

    /// As `OwnerPause::set`. To resume also tries the disabled cards, and the pools that they passed over.
    std::set<size_t> set_paused(bool paused, const std::vector<std::string>& names);

    void set_on_trial(bool on_trial) { chooser_.set_on_trial(on_trial); }

    const config::Config& config() const { return config_; }
    /// As `PoolGroups::first_pools_pay`. The time is the loop's.
    bool first_pools_pay(Instant since) const;

    /// Before it is destroyed, unless the run is to count as a crash.
    void record_stop(const std::string& why) { downtime_.stop(why); }

    const platform::StateFolder& state() const { return state_; }
    IncidentLog& incidents() { return incidents_; }
    StoredDialectMemory& dialects() { return dialects_; }
    Tuner& tuner() { return tuner_; }
    bool paused_by_schedule() const { return power_.pauses(); }
    uint64_t accepted() const { return accepted_; }
    Snapshot snapshot() const;

private:
    Card::Dependencies card_dependencies(platform::Loop& loop);
    hardware::Link::Events helper_events();
    pool::PoolList::Events pool_events();

    Selection selection_for(const config::Config& config) const;
    std::vector<std::string> card_warnings(const config::Config& config) const;
    void update_cards();
    void watch_listing(const Selection& selection);
    void got_cards(Inventory inventory);
    void warn_of_cards();
    std::vector<size_t> pools_for(const Card& card) const;
    bool pass_over_pool(const Card& card);
    void arrange();
    void keep_to_power();
    void got_readings(const std::vector<hardware::Reading>& readings);
    Card* card_at(const std::string& pci);
    void hand_out_jobs();
    void got_verdict(const pool::Verdict& verdict);
    std::optional<Task> next_task(const Card& card);
    void tick();
    DeviceSnapshot card_snapshot(const Card& card) const;
    void report() const;

    config::Config config_;
    std::string backend_at_start_ = config_.backend;
    Options options_;
    std::function<void()> on_accepted_;
    std::function<void(const DeadEnd&)> on_dead_end_;
    Instant started_at_ = Clock::now();
    Instant ticked_at_;
    OwnerPause pause_;
    bool had_work_ = false;
    uint64_t accepted_ = 0;
    uint64_t rejected_ = 0;
    uint64_t unsent_ = 0;
    bool has_warned_of_cards_ = false;

    platform::StateFolder state_;
    IncidentLog incidents_;
    Downtime downtime_;
    StoredWorkSource source_;
    StoredDialectMemory dialects_;
    Machine machine_;
    DriverWatchdog driver_;
    HardwareNotices hardware_notices_;
    VariantMemory variants_{state_};
    WorkerLauncher launcher_;
    Card::Dependencies dependencies_;
    std::map<size_t, Card> cards_;                               ///< By the card's number.
    std::map<size_t, std::vector<pool::Settings>> passed_over_;  ///< By card: the pools that it cannot mine.
    PoolGroups groups_;
    MissingCards missing_cards_;
    PowerCap power_;
    Tuner tuner_;
    EnergyMeter energy_{state_};
    Market market_;
    Chooser chooser_;
    platform::Timer tick_timer_;
    platform::Timer report_timer_;
};

}  // namespace adit::rig
