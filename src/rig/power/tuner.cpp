#include "rig/power/tuner.hpp"

#include <set>

#include "platform/files.hpp"
#include "platform/text.hpp"
#include "tune/report.hpp"

namespace adit::rig {
namespace {

/// An Xid can follow its fault by seconds, and must not be held against the next setting.
constexpr Duration rest_after_fault = std::chrono::seconds(4);
constexpr Duration rest_after_failed_save = std::chrono::seconds(10);

/// By then the helper has reported a call that hangs. Both must pass, since readings can come in a heap.
constexpr Duration time_to_confirm = std::chrono::seconds(7);
constexpr int readings_to_confirm = 8;

/// Why other searches should go first; empty if they need not.
std::string why_unavailable(const Card* card) {
    if (card == nullptr) return "it is not in use";
    const auto& reading = card->hardware().reading();
    if (!reading) return "the hardware helper reports nothing about it";
    if (card->is_disabled()) return "it is disabled; see 'adit status'";
    return reading->health != hardware::Reading::Health::healthy ? "it needs a reset or a reboot" : "";
}

bool has_worker(const WorkerProcess& worker) {
    return worker.state() == WorkerProcess::State::idle || worker.state() == WorkerProcess::State::mining;
}

}  // namespace

Tuner::Tuner(Dependencies dependencies)
    : rig_(std::move(dependencies)), boot_(platform::boot_id()), files_(rig_.state) {
    load_trouble_ = files_.load(record_);
    if (const tune::Search* search = record_.recover(boot_)) {
        rig_.incidents.report({"tune", tune::search_label(*search),
                               tune::trial_text(*search, search->trials.back()) + "; it is not tried again"});
        save();
    }
    if (record_.is_running()) log::info("tuning goes on; 'adit tune --stop' ends it");
}

/// An orderly reboot is no crash. The owner may have seen the card hang, though, so the step is not repeated.
Tuner::~Tuner() {
    if (current_ == nullptr) return;
    tune::Record::conclude(*current_, tune::Outcome::lost, "the miner was stopped");
    save();
}

tune::Progress Tuner::obey(const tune::Order& order) {
    if (order.verb == tune::Order::Verb::start) start(order);
    if (order.verb == tune::Order::Verb::stop && record_.is_running()) stop();
    return {.record = {.plan = record_.plan, .stopped = record_.stopped, .searches = record_.searches},
            .waiting = record_.is_running() ? waiting_ : "",
            .trouble = record_.searches.empty() ? load_trouble_ : std::exchange(load_trouble_, {}),
            .left_out = std::exchange(left_out_, {})};
}

/// As when the miner is stopped, the step on the card is not repeated.
void Tuner::stop() {
    log::info("tuning is stopped, as asked");
    record_.stopped = true;
    if (meter_) tune::Record::conclude(*current_, tune::Outcome::lost, "the tuning was stopped");
    withdraw_step();
}

void Tuner::start(const tune::Order& order) {
    if (rig_.state.path.empty())
        throw config::Error("the miner was started without --state-dir, and could not record the steps");
    const tune::Plan plan = order.plan.value_or(order.fresh ? tune::Plan{} : record_.plan);
    const bool has_worth = std::ranges::any_of(record_.searches, [](const tune::Search& search) {
        return !search.over || search.winner() != nullptr;
    });
    if (!order.fresh && plan == record_.plan && has_worth) {
        if (std::exchange(record_.stopped, false)) save();
        return;
    }
    if (record_.is_running())
        throw config::Error("another search is running; follow it with 'adit tune', or end it with --stop");
    std::vector<tune::Search> searches = searches_for(plan, order.plan.has_value());
    if (order.fresh) record_ = {};
    record_.start(plan, std::move(searches));
    waiting_.clear();
    log::info("tuning starts, as asked; {}", tune::time_left_text(record_));
    save();
}

/// The numbers of a plan that is not new may have passed to other cards.
std::vector<tune::Search> Tuner::searches_for(const tune::Plan& plan, bool is_new) {
    std::vector<Device> devices;
    devices.reserve(rig_.cards.size());
    for (const auto& [index, card] : rig_.cards) devices.push_back(card.worker().device());
    const Selection chosen =
        plan.devices.empty() ? Selection{devices, {}} : select_devices(devices, plan.devices);
    if (!chosen.missing.empty())
        throw config::Error(
            formatted("-d: the miner uses no device '{}'; see 'adit status'", chosen.missing.front()));

    std::vector<tune::Search> searches;
    std::vector<std::string> unnamed;
    for (const Device& device : chosen.devices) {
        const Card& card = rig_.cards.at(device.index);
        if (card.hardware().identity().must_be_named && (plan.devices.empty() || !is_new)) {
            unnamed.push_back(std::to_string(device.index));
            continue;
        }
        try {
            add_searches(plan, card, searches);
        } catch (const std::invalid_argument& error) {
            throw config::Error(
                formatted("{} (card {}, {})", error.what(), device.index, card.hardware().identity().name));
        }
    }
    if (unnamed.empty()) return searches;
    const std::string why = formatted(
        "card {} is left out: on a rig with signs of NVIDIA cards, another maker's is tuned only if -d "
        "names it",
        platform::joined({unnamed.begin(), unnamed.end()}));
    if (searches.empty()) throw config::Error(why);
    left_out_ = why;
    return searches;
}

void Tuner::add_searches(const tune::Plan& plan, const Card& card,
                         std::vector<tune::Search>& searches) const {
    const CardControls& hardware = card.hardware();
    if (!hardware.reading() || !(hardware.reading()->watts > 0))
        throw std::invalid_argument(
            "the hardware helper reports no power for this card; see 'adit incidents'");
    std::vector<std::string> names = plan.algorithms;
    for (const size_t place : plan.algorithms.empty() ? rig_.pools_of(card) : std::vector<size_t>{})
        names.emplace_back(rig_.config.pools[place].algorithm->name);

    std::set<const algo::Algorithm*> seen;
    for (const std::string& name : names) {
        const algo::Algorithm& algorithm = algo::find(name);
        if (!seen.insert(&algorithm).second) continue;
        const bool is_mined = card.job() && card.job()->algorithm == &algorithm;
        searches.push_back({.card = hardware.identity().index,
                            .uuid = hardware.stored_key(),
                            .name = hardware.identity().name,
                            .algorithm = std::string(algorithm.name),
                            .height = is_mined ? card.job()->height : algorithm.height_at(std::time(nullptr)),
                            .space = tune::space_for(plan, hardware.configured_for(&algorithm),
                                                     hardware.reading()->ranges, rig_.config.cap_w)});
    }
}

void Tuner::update(bool paused) {
    if (current_ != nullptr) watch_step(paused);
    if (current_ == nullptr && record_.is_running() && Clock::now() >= rest_until_) begin_step(paused);
}

void Tuner::begin_step(bool paused) {
    for (tune::Search& search : record_.searches) {
        if (search.over) continue;
        const Card* card = card_of(search);
        if (const std::string why = why_unavailable(card); !why.empty()) {
            waiting_ = formatted("card {}: {}", search.card, why);
            continue;
        }
        if (!paused && card->is_paused_by_owner()) {
            waiting_ = formatted("card {} is paused", search.card);
            continue;
        }
        waiting_ = paused                   ? "the miner is paused"
                   : card->hardware().hot() ? formatted("card {} has to cool down", search.card)
                                            : "";
        if (!waiting_.empty() || !has_worker(card->worker())) break;

        record_.advance(search, boot_);
        if (search.pending) current_ = &search;
        save();
        if (search.pending) return;
        release_cards();
        log::info("tuning {}", tune::search_summary(search));
    }
    release_cards();
}

void Tuner::save() {
    files_.save(record_, [this, number = ++saves_](const std::optional<std::string>& failure) {
        if (number != saves_ || current_ == nullptr) return;
        if (!failure) return put_on_card();
        withdraw_step();
        waiting_ = "the next step cannot be recorded, since " + *failure;
        rest_until_ = Clock::now() + rest_after_failed_save;
    });
}

void Tuner::put_on_card() {
    tune::Search& search = *current_;
    Card* card = card_of(search);
    if (card == nullptr || !has_worker(card->worker())) return withdraw_step();
    release_cards(card);
    meter_.emplace(*search.pending, from_seconds(record_.plan.step_s));
    unconfirmed_readings_ = 0;
    card->set_experiment(Card::Experiment{.algorithm = &algo::find(search.algorithm),
                                          .height = search.height,
                                          .setting = search.pending->setting,
                                          .on_fault = [this, &search](const Fault& fault, bool permanent) {
                                              card_failed(search, fault, permanent);
                                          }});
}

void Tuner::watch_step(bool paused) {
    if (!meter_) return;
    tune::Search& search = *current_;
    const Card* card = card_of(search);
    if (paused || card == nullptr || card->is_paused_by_owner() || !card->is_experimenting())
        return withdraw_step();
    if (card->hardware().hot()) {
        tune::Record::conclude(search, tune::Outcome::hot, "it got too hot");
        release_cards();
        return end_step(search);
    }

    const std::optional<hardware::Reading>& reading = card->hardware().reading();
    waiting_ = !card->hold().empty()               ? "it is paused by the power cap, as " + card->hold()
               : !reading || !(reading->watts > 0) ? "the hardware helper reports no power for it"
                                                   : "";
    if (!waiting_.empty()) {
        waiting_ = formatted("card {}: {}", search.card, waiting_);
        return meter_->interrupt();
    }
    // The memory offset is off while a dataset is built.
    if (card->worker().preparing()) {
        unconfirmed_readings_ = 0;
        return meter_->interrupt();
    }
    if (tune::setting_of(reading->in_force.value_or(hardware::Controls{})) != search.pending->setting)
        return await_setting(search, reading->pci);
    unconfirmed_readings_ = 0;
    if (card->worker().rate() == 0) return meter_->interrupt();

    const WorkerProcess::Counters& counters = card->worker().counters();
    const uint64_t puzzles = algo::find(search.algorithm).is_solver() ? counters.nonces : 0;
    const auto measurement =
        meter_->take({counters.reading.at, counters.reading.hashes, puzzles,
                      counters.verified + counters.unchecked, counters.run_id, *reading->watts});
    if (!measurement) return;
    // A stable setting stays on the card until the next is recorded.
    if (tune::Record::conclude(search, *measurement).outcome != tune::Outcome::stable) release_cards();
    end_step(search);
}

void Tuner::await_setting(tune::Search& search, const std::string& pci) {
    meter_->interrupt();
    if (++unconfirmed_readings_ == 1) unconfirmed_since_ = Clock::now();
    if (unconfirmed_readings_ < readings_to_confirm || Clock::now() < unconfirmed_since_ + time_to_confirm)
        return;
    const auto trouble = troubles_.find(pci);
    const std::string why = trouble != troubles_.end() ? trouble->second : "the helper has not set the card";
    tune::Record::conclude(search, tune::Outcome::lost, why);
    record_.end(search, why);
    release_cards();
    end_step(search);
}

/// The card has gone back to the config's settings.
void Tuner::card_failed(tune::Search& search, const Fault& fault, bool permanent) {
    rest_until_ = Clock::now() + rest_after_fault;
    if (current_ != nullptr && (permanent || !meter_)) current_->pending.reset();
    if (permanent) {
        record_.end(search, fault.text);
    } else if (search.pending) {
        tune::Record::conclude(search, tune::Outcome::failed, fault.text);
    } else {
        // It still had the last step's setting.
        search.trials.back().outcome = tune::Outcome::failed;
        search.trials.back().fault = fault.text;
    }
    end_step(search);
}

void Tuner::end_step(tune::Search& search) {
    current_ = nullptr;
    meter_.reset();
    save();
    if (search.over) return log::warning("tuning {}", tune::search_summary(search));
    log::info("tuning {}, step {}: {}", tune::search_label(search), search.steps,
              tune::trial_text(search, search.trials.back()));
}

/// A step that is still pending may be tried again.
void Tuner::withdraw_step() {
    if (current_ != nullptr) std::exchange(current_, nullptr)->pending.reset();
    meter_.reset();
    release_cards();
    save();
}

void Tuner::release_cards(const Card* except) {
    for (auto& [index, card] : rig_.cards) {
        if (&card != except) card.set_experiment(std::nullopt);
    }
}

Card* Tuner::card_of(const tune::Search& search) const {
    for (auto& [index, card] : rig_.cards) {
        if (card.hardware().stored_key() == search.uuid) return &card;
    }
    return nullptr;
}

}  // namespace adit::rig
