#include "rig/supervisor.hpp"

#include <numeric>
#include <set>

#include "platform/text.hpp"
#include "platform/time_zone.hpp"
#include "platform/version.hpp"
#include "rig/card_table.hpp"

namespace adit::rig {
namespace {

/// Where nonces are scarce, a task lasts about this long, since a new job wastes what is left of it.
constexpr double scarce_task_seconds = 0.25;
constexpr uint64_t fewest_hashes = 1 << 16;
constexpr uint64_t fewest_solved_nonces = 8;

constexpr Duration tick_period = std::chrono::milliseconds(500);

/// The first table comes early, so that whoever has just started the miner sees its rate.
constexpr Duration first_report = std::chrono::seconds(15);

bool on_cpu(const std::vector<Device>& devices) {
    return !devices.empty() && !devices.front().info.is_card();
}

/// What a pool's faults have in common from one time to the next: not its own words, which are in quotes, and
/// no numbers.
std::string pool_topic(std::string text) {
    if (const size_t quote = text.find('"'); quote != std::string::npos)
        text.erase(quote, text.rfind('"') - quote);
    std::string topic;
    for (const std::string& word : platform::split(text, ' ')) {
        if (word.find_first_of("0123456789") == std::string::npos) topic += word + ' ';
    }
    return topic;
}

}  // namespace

Supervisor::Supervisor(platform::Loop& loop, config::Config config, Options options,
                       std::function<void()> on_accepted, std::function<void(const DeadEnd&)> on_dead_end)
    : config_(std::move(config)),
      options_(std::move(options)),
      on_accepted_(std::move(on_accepted)),
      on_dead_end_(std::move(on_dead_end)),
      ticked_at_(loop.now()),
      state_{loop, options_.helper.state_dir},
      incidents_(state_, config_),
      downtime_(state_, incidents_, options_.last_seen_alive),
      source_(state_),
      dialects_(state_),
      machine_(state_, options_.helper, helper_events(), config_.watchdog, incidents_),
      driver_(loop, machine_, incidents_),
      hardware_notices_(loop, incidents_),
      launcher_(loop),
      dependencies_(card_dependencies(loop)),
      groups_(loop, incidents_, dialects_.memory(), pool_events()),
      missing_cards_(loop, machine_, incidents_),
      tuner_({state_, config_, cards_, incidents_, [this](const Card& card) { return pools_for(card); }}),
      market_(loop, config_, incidents_),
      chooser_({loop, config_, cards_, groups_, market_, incidents_}),
      tick_timer_(loop, [this] { tick(); }),
      report_timer_(loop, [this] { report(); }) {
    options_.lister.report_to([this](const Inventory& inventory) { got_cards(inventory); });
    platform::use_time_zone(config_.time_zone);
    update_cards();
    arrange();
    warn_of_cards();
    tick_timer_.start(tick_period, tick_period);
    report_timer_.start(std::min(first_report, config_.report_period), config_.report_period);
}

Card::Dependencies Supervisor::card_dependencies(platform::Loop& loop) {
    return {.loop = loop,
            .config = config_,
            .launcher = launcher_,
            .variants = variants_,
            .machine = machine_,
            .incidents = incidents_,
            .next_task = [this](const Card& card) { return next_task(card); },
            .on_share = [this](const pool::Share& share) { unsent_ += groups_.submit(share) ? 0 : 1; },
            .pass_over_pool = [this](const Card& card) { return pass_over_pool(card); },
            .on_unusable =
                [this](const std::string& why) {
                    const auto unusable = [](const auto& entry) { return entry.second.unusable(); };
                    if (accepted_ == 0 && std::ranges::all_of(cards_, unusable) &&
                        !options_.inventory.awaits_cards())
                        on_dead_end_({.why = why, .is_of_cards = true});
                }};
}

hardware::Link::Events Supervisor::helper_events() {
    return {.on_readings = [this](const std::vector<hardware::Reading>& readings) { got_readings(readings); },
            .on_event =
                [this](const std::string& pci, const hardware::DriverEvent& event) {
                    if (Card* card = card_at(pci)) card->watchdog().handle_event(event);
                },
            .on_trouble =
                [this](const std::string& pci, const std::string& text) {
                    if (card_at(pci) != nullptr) tuner_.got_trouble(pci, text);
                    hardware_notices_.update(machine_.troubles(), cards_);
                }};
}

pool::PoolList::Events Supervisor::pool_events() {
    return {.on_job = [this] { hand_out_jobs(); },
            .on_verdict = [this](const pool::Verdict& verdict) { got_verdict(verdict); },
            .on_trouble =
                [this](const std::string& label, const std::string& text, bool is_repeat) {
                    const auto level = is_repeat ? std::nullopt : std::optional(log::Level::warning);
                    incidents_.report({"pool", label, text, level, pool_topic(text)});
                },
            .on_pool_stopped =
                [this] {
                    if (!had_work_ && groups_.all_stopped())
                        on_dead_end_({.why = "no pool or node is left to mine at"});
                }};
}

Selection Supervisor::selection_for(const config::Config& config) const {
    return select_usable_devices(options_.inventory.devices,
                                 options_.chosen_by_flag.empty() ? config.devices : options_.chosen_by_flag);
}

std::vector<std::string> Supervisor::vet(const config::Config& config) const {
    try {
        const Selection selection = selection_for(config);
        for (const std::string& name : selection.missing) {
            if (!options_.inventory.devices.empty() && std::ranges::count(config_.devices, name) == 0)
                throw no_such_device(options_.inventory.devices, name);
        }
        if (selection.devices.empty() && !cards_.empty())
            throw config::Error("leaves no card that can be used");
    } catch (const config::Error& error) {
        throw config::Error(config.devices_place + ": " + error.what());
    }
    for (const auto& [index, card] : cards_) card.hardware().vet(config);
    std::vector<std::string> warnings = card_warnings(config);
    warnings.insert(warnings.end(), config.warnings.begin(), config.warnings.end());
    if (config.backend != backend_at_start_)
        warnings.emplace_back("rig.backend takes effect at the next start");
    return warnings;
}

std::vector<std::string> Supervisor::card_warnings(const config::Config& config) const {
    const Selection selection = selection_for(config);
    std::vector<config::CardIdentity> cards;
    for (const Device& device : selection.devices) {
        const auto card = cards_.find(device.index);
        cards.push_back(card != cards_.end() ? card->second.hardware().identity() : device.identity());
    }
    std::vector<std::string> warnings = config::match_warnings(config.gpus, cards);
    if (!selection.repeated.empty()) warnings.push_back(config.devices_place + ": " + selection.repeated);
    return warnings;
}

/// Once, when the cards are known.
void Supervisor::warn_of_cards() {
    if (cards_.empty() || (has_nvml_stand_in() && cards_.begin()->second.hardware().identity().pci.empty()))
        return;
    if (options_.inventory.is_pending() || std::exchange(has_warned_of_cards_, true)) return;
    for (const std::string& warning : card_warnings(config_)) log::warning("{}", warning);
}

void Supervisor::got_cards(Inventory inventory) {
    // A card in use keeps its number, whatever has happened on the bus meanwhile.
    if (!cards_.empty()) inventory.keep_numbers_of(options_.inventory.devices);
    options_.inventory = std::move(inventory);
    update_cards();
    arrange();
    warn_of_cards();
}

void Supervisor::reconfigure(config::Config config) {
    if (config.report_period != config_.report_period)
        report_timer_.start(config.report_period, config.report_period);
    config_ = std::move(config);
    platform::use_time_zone(config_.time_zone);
    incidents_.configure(config_);
    market_.configure();
    update_cards();
    arrange();
}

void Supervisor::update_cards() {
    if (!on_cpu(options_.inventory.devices) || has_nvml_stand_in() || config_.watchdog.recovery.reboot)
        machine_.use_helper();
    const Selection selection = selection_for(config_);
    for (auto entry = cards_.begin(); entry != cards_.end();) {
        const bool stays = std::ranges::count(selection.devices, entry->first, &Device::index) > 0;
        if (!stays) entry->second.remove();
        entry = stays ? std::next(entry) : cards_.erase(entry);
    }
    for (const Device& device : selection.devices)
        cards_.try_emplace(device.index, dependencies_, device, options_.overrides);
    watch_listing(selection);
}

void Supervisor::watch_listing(const Selection& selection) {
    const Inventory& inventory = options_.inventory;
    const ListingFault fault = inventory.fault(selection);
    driver_.set_listing_fault(fault);
    if (inventory.is_pending()) return;
    // With no card at all, the driver's fault says it all.
    if (!cards_.empty() || fault.text.empty()) missing_cards_.check(config_, inventory, selection);
    if (cards_.empty() && !on_cpu(inventory.devices)) {
        options_.lister.list_again(CardLister::Backends::all);
    } else if (inventory.awaits_cards()) {
        options_.lister.list_again(CardLister::Backends::failed);
    }
}

/// Their places in the config. Those that it has passed over are left out, unless that is all of them.
std::vector<size_t> Supervisor::pools_for(const Card& card) const {
    std::vector<size_t> all_pools(config_.pools.size());
    std::iota(all_pools.begin(), all_pools.end(), 0);
    const std::vector<size_t> listed =
        config::settings_for(config_.gpus, card.hardware().identity(), nullptr).pools.value_or(all_pools);
    std::vector<size_t> fitting = listed;
    if (const auto passed = passed_over_.find(card.worker().device().index); passed != passed_over_.end()) {
        std::erase_if(fitting, [&](size_t place) {
            return std::ranges::count(passed->second, config_.pools[place]) > 0;
        });
    }
    return fitting.empty() ? listed : fitting;
}

bool Supervisor::pass_over_pool(const Card& card) {
    const size_t index = card.worker().device().index;
    const pool::Settings& active = groups_.pools_of(index).active_settings();
    std::vector<pool::Settings>& passed = passed_over_[index];
    const auto is_left = [&](size_t place) {
        return config_.pools[place] != active && std::ranges::count(passed, config_.pools[place]) == 0;
    };
    if (std::ranges::none_of(pools_for(card), is_left)) return false;
    passed.push_back(active);
    arrange();
    return true;
}

void Supervisor::arrange() {
    PoolGroups::Wishes wishes;
    for (auto& [index, card] : cards_) {
        wishes[index] = chooser_.order(index, pools_for(card));
        card.configure(config_.pools[wishes[index].front()].algorithm);
    }
    keep_to_power();
    groups_.arrange(config_, wishes);
    hand_out_jobs();
}

void Supervisor::keep_to_power() {
    power_.update(config_, cards_);
    for (auto& [index, card] : cards_) {
        card.set_pause(pause_.holds(index)     ? Card::Pause::owner
                       : power_.pauses()       ? Card::Pause::schedule
                       : chooser_.rests(index) ? Card::Pause::loss
                                               : Card::Pause::none);
    }
}

std::set<size_t> Supervisor::set_paused(bool paused, const std::vector<std::string>& names) {
    std::set<size_t> meant = pause_.set(paused, names, cards_);
    keep_to_power();
    if (paused) return meant;
    if (std::erase_if(passed_over_, [&](const auto& entry) { return meant.contains(entry.first); }) > 0)
        arrange();
    for (const size_t index : meant) cards_.at(index).watchdog().retry_now();
    return meant;
}

void Supervisor::got_readings(const std::vector<hardware::Reading>& readings) {
    bool renamed = false;
    driver_.take(readings);
    machine_.has_lost_card = false;
    for (auto& [index, card] : cards_) {
        if (card.hardware().identity().pci.empty() && has_nvml_stand_in() && index < readings.size()) {
            card.hardware().stand_for(readings[index]);
            renamed = true;
        }
        card.take(readings);
        machine_.has_lost_card = machine_.has_lost_card || card.hardware().lost();
    }
    energy_.take(cards_);
    tuner_.update(pause_.holds_all() || power_.pauses());
    renamed ? arrange() : keep_to_power();
    hardware_notices_.update(machine_.troubles(), cards_);
    warn_of_cards();
}

Card* Supervisor::card_at(const std::string& pci) {
    for (auto& [index, card] : cards_) {
        if (!pci.empty() && card.hardware().identity().pci == pci) return &card;
    }
    return nullptr;
}

void Supervisor::hand_out_jobs() {
    for (auto& [index, card] : cards_) {
        card.set_job(groups_.pools_of(index).job());
        had_work_ = had_work_ || card.job();
    }
}

void Supervisor::got_verdict(const pool::Verdict& verdict) {
    if (const auto finder = cards_.find(verdict.receipt.finder); finder != cards_.end())
        finder->second.got_verdict(verdict.accepted);
    ++(verdict.accepted ? accepted_ : rejected_);
    if (verdict.accepted) on_accepted_();
}

bool Supervisor::first_pools_pay(Instant since) const {
    std::set<size_t> working;
    for (const auto& [index, card] : cards_) {
        if (!card.is_disabled() && card.wants_work()) working.insert(index);
    }
    return groups_.first_pools_pay(since, working);
}

std::optional<Task> Supervisor::next_task(const Card& card) {
    const WorkerProcess& worker = card.worker();
    const uint64_t fewest = card.job()->algorithm->is_solver() ? fewest_solved_nonces : fewest_hashes;
    auto task = source_.next(card.job(),
                             std::max(fewest, static_cast<uint64_t>(worker.rate() * scarce_task_seconds)));
    if (!task) groups_.pools_of(worker.device().index).ask_for_work();
    return task;
}

void Supervisor::tick() {
    const Instant now = state_.loop.now();
    const Duration elapsed = now - std::exchange(ticked_at_, now);
    std::map<size_t, PoolGroups::Activity> activities;
    for (auto& [index, card] : cards_) {
        card.tick(elapsed);
        activities[index] = {
            .mining = card.worker().state() == WorkerProcess::State::mining && !card.is_experimenting(),
            .lacks_nonces = card.lacks_nonces(),
            .rate = card.is_experimenting() ? 0 : card.worker().rate()};
    }
    groups_.tick(elapsed, activities);
    market_.review([this](const algo::Algorithm* algorithm) { return chooser_.best_rate(algorithm); });
    chooser_.tick(elapsed, power_.snapshot().cap_w) ? arrange() : keep_to_power();
}

DeviceSnapshot Supervisor::card_snapshot(const Card& card) const {
    DeviceSnapshot snapshot = card.snapshot();
    const pool::Settings* pool = groups_.pool_of(snapshot.index);
    if (pool != nullptr) snapshot.pool = pool->name;
    snapshot.on_backup = groups_.is_on_backup(snapshot.index);
    snapshot.choice = chooser_.last_choice(snapshot.index);
    snapshot.energy_kwh = energy_.kwh_of(card);
    snapshot.money = market_.money(snapshot, pool);
    return snapshot;
}

Snapshot Supervisor::snapshot() const {
    Snapshot snapshot{.version = std::string(version),
                      .rig = config_.rig_name,
                      .uptime_s = to_seconds(Clock::now() - started_at_),
                      .accepted = accepted_,
                      .rejected = rejected_,
                      .unsent = unsent_,
                      .energy_kwh = energy_.total_kwh(),
                      .missing = missing_cards_.shortage(),
                      .missing_cards = missing_cards_.missing(),
                      .notices = incidents_.notices(),
                      .power = power_.snapshot()};
    snapshot.power.price_per_kwh = market_.price_per_kwh();
    snapshot.notes = market_.notes();
    std::ranges::copy(snapshot.notes, std::back_inserter(snapshot.notices));
    for (const auto& [index, card] : cards_) {
        snapshot.devices.push_back(card_snapshot(card));
        if (std::string notice = card.notice(); !notice.empty())
            snapshot.notices.push_back(std::move(notice));
        const auto passed = passed_over_.find(index);
        for (const pool::Settings& pool : config_.pools) {
            if (passed != passed_over_.end() && std::ranges::count(passed->second, pool) > 0)
                snapshot.notices.push_back(
                    formatted("card {} cannot mine at {}; 'adit resume' tries again", index, pool.label()));
        }
    }
    snapshot.pools = groups_.snapshot(config_, snapshot.devices);
    sum_up_devices(snapshot);
    if (pause_.holds_all() || power_.pauses()) snapshot.state = "paused";
    return snapshot;
}

void Supervisor::report() const {
    const Snapshot now = snapshot();
    log_card_table(now);
    log::info("{}; up {}", summary(now), platform::duration_text(from_seconds(now.uptime_s)));
}

}  // namespace adit::rig
