#include "rig/station.hpp"

#include "rig/overclock.hpp"
#include "rig/practice.hpp"

namespace adit::rig {

Station::Station(const Surroundings& surroundings, const Device& device, const Tuning& tuning)
    : surroundings_(surroundings),
      card_(surroundings.crew.add(device, {.tuning = tuning}, card_events())),
      hardware_(device, surroundings.config, surroundings.machine),
      watchdog_(surroundings.loop, surroundings.config.watchdog, card_, hardware_, surroundings.machine,
                surroundings.incidents, [this](const Fault& fault) { return end_experiment(fault, false); }) {
}

Card::Events Station::card_events() {
    return {.next_task = [this](const Card& /*card*/) -> std::optional<Task> {
                if (!wants_work()) return std::nullopt;
                if (experiment_) return practice_task(*experiment_->algorithm, experiment_->height);
                return job_ ? surroundings_.next_task(*this) : std::nullopt;
            },
            .on_found =
                [this](const Card& card, const Task& task, const worker::Found& found) {
                    if (!task.job) return;
                    surroundings_.on_share({task.job, task.extranonce2, found.nonce, found.hash,
                                            card.device().index, found.solution});
                },
            .on_progress = [this](const Card& /*card*/) { got_progress(); },
            .on_ready =
                [](const Card& card) {
                    const kernels::CardInfo& info = card.device().card;
                    log::info("{}: ready ({}{}{})", card.device().label(), info.name,
                              info.pci.empty() ? "" : " at ", info.pci);
                },
            .may_build_dataset = [this](const Card& /*card*/) { return may_build_dataset(); },
            .on_fault = [this](const Card& /*card*/, const Fault& fault,
                               bool permanent) { failed(fault, permanent); },
            .on_ended = [this](const Card& /*card*/) { watchdog_.worker_ended(); }};
}

void Station::dismiss() {
    log::info("{}: no longer in use", card_.device().label());
    hardware_.release();
    surroundings_.crew.remove(card_);
}

void Station::configure(const pow::Algorithm* first_choice) {
    if (!job_) algorithm_ = first_choice;
    card_.set_stall_time(surroundings_.config.watchdog.stall);
    if (hardware_.apply(experiment_ ? experiment_->algorithm : algorithm_)) vigil_.forget_usual_rates();
    check_heat();
}

void Station::set_job(const pool::JobPointer& job) {
    const pool::JobPointer last = std::exchange(job_, job);
    if (job == last) return;
    if (job && std::exchange(algorithm_, job->algorithm) != job->algorithm) {
        configure(algorithm_);
        // It may have the memory for this one.
        if (hopeless_) watchdog_.retry_now();
    }
    if (experiment_) return;
    const bool adds_to_last = job && last && job->is_refill && last->node == job->node;
    adds_to_last ? card_.top_up() : card_.replace_work();
}

void Station::set_paused(bool paused) {
    if (std::exchange(paused_, paused) != paused) card_.replace_work();
}

void Station::set_experiment(std::optional<Experiment> experiment) {
    if (!experiment && !experiment_) return;
    const bool same_work = experiment && experiment_ && experiment->algorithm == experiment_->algorithm;
    experiment_ = std::move(experiment);
    hardware_.set_trial(experiment_ ? std::optional(experiment_->setting) : std::nullopt);
    configure(algorithm_);
    vigil_.forget_usual_rates();
    if (!same_work) card_.replace_work();
}

/// Returns whether there was one.
bool Station::end_experiment(const Fault& fault, bool permanent) {
    if (!experiment_) return false;
    const auto on_fault = experiment_->on_fault;
    set_experiment(std::nullopt);
    on_fault(fault, permanent);
    return true;
}

void Station::set_power_share(std::optional<double> limit_w, const std::string& hold) {
    if (hardware_.set_power_share(limit_w)) configure(algorithm_);
    if (std::exchange(hold_, hold) == hold) return;
    card_.replace_work();
    if (hold.empty() || is_set_aside()) {
        held_.clear();
    } else {
        held_.set({.kind = "power",
                   .subject = card_.device().label(),
                   .text = "held back by the cap, as " + hold,
                   .level = std::nullopt,
                   .notice = ""});
    }
    log::info("{}: {}", card_.device().label(),
              hold.empty() ? "no longer held back by the cap" : "held back by the cap, as " + hold);
}

void Station::take(const std::vector<hardware::Reading>& readings) {
    const bool was_lost = hardware_.lost();
    if (const auto fault = hardware_.take(readings)) watchdog_.treat(*fault);
    if (was_lost && !hardware_.lost()) watchdog_.retry_now();
    check_heat();
}

void Station::tick(Duration elapsed) {
    if (card_.state() == Card::State::mining) watchdog_.mined_for(elapsed);
    if (!card_.preparing()) hardware_.end_dataset_build();
    check_heat();
}

void Station::check_heat() {
    const bool was_hot = hardware_.hot();
    const std::optional<Problem> heat = hardware_.check_heat(card_.device().label());
    heat ? hot_.set(*heat) : hot_.clear();
    if (hardware_.hot() != was_hot) card_.replace_work();
}

bool Station::may_build_dataset() {
    if (!hardware_.begin_dataset_build()) return false;
    if (hardware_.has_memory_overclock()) {
        surroundings_.incidents.report(
            {"hardware", card_.device().label(),
             "its memory offset could not be taken off; building its dataset all the same"});
    }
    return true;
}

bool Station::lacks_nonces() const {
    return job_ && wants_work() && !experiment_ && card_.state() == Card::State::idle;
}

std::string Station::notice() const {
    const size_t index = card_.device().index;
    if (card_.has_stalled()) return formatted("card {} has work, but finishes no batch", index);
    const Fault* fault = is_set_aside() ? nullptr : watchdog_.fault_in_treatment();
    return fault != nullptr ? formatted("card {} is being restarted: {}", index, fault->text) : "";
}

void Station::got_progress() {
    const Card::Counters& counters = card_.counters();
    hopeless_ = false;
    hardware_.end_dataset_build();
    if (counters.wrong != wrong_logged_ && wrong_log_.allow(Clock::now())) {
        wrong_logged_ = counters.wrong;
        log::warning("{}: {} wrong results so far, none of them sent; check its overclock and cooling",
                     card_.device().label(), counters.wrong);
    }
    const std::optional<Fault> fault =
        vigil_.judge({counters.spell, algorithm_, counters.reading, counters.verified, counters.wrong},
                     surroundings_.config.watchdog);
    const bool has_erred = std::exchange(wrong_seen_, counters.wrong) != counters.wrong;
    if (experiment_) {
        // Its pace is meant to change.
        if (has_erred) watchdog_.treat({Fault::Kind::wrong, "it gave a wrong result"});
        return;
    }
    if (!fault || card_.state() == Card::State::ending) return;

    const bool slowed = hardware_.reading() && hardware_.reading()->slowed;
    const Machine& machine = surroundings_.machine;
    if (fault->kind == Fault::Kind::slow &&
        (slowed || machine.has_lost_card || machine.driver_needs_reboot)) {
        surroundings_.incidents.report(
            {"slow", card_.device().label(),
             slowed ? "it is slowed by its heat or its power supply"
                    : "it is slow, but is left running, as a new worker might not start"});
    } else if (watchdog_.treat(*fault) == Cure::tolerate) {
        vigil_.forget_usual_rates();
    }
}

void Station::failed(const Fault& fault, bool permanent) {
    hopeless_ = false;
    if (!permanent) {
        watchdog_.treat(fault);
        return;
    }
    if (end_experiment(fault, true)) return watchdog_.start_afresh(fault);
    if (job_ && surroundings_.pass_over_pool(*this))
        return watchdog_.start_afresh({fault.kind, fault.text + "; leaving that pool to the other cards"});
    hopeless_ = true;
    surroundings_.on_hopeless(card_.device().label() + ": " + fault.text);
    watchdog_.give_up(fault);
}

std::string Station::state() const {
    if (is_set_aside()) return "failed";
    switch (card_.state()) {
        case Card::State::unstarted:
        case Card::State::starting: return "starting";
        case Card::State::ending:
        case Card::State::off: return "restarting";
        case Card::State::idle:
        case Card::State::mining: break;
    }
    if (paused_ || !hold_.empty()) return "paused";
    if (hardware_.hot()) return "hot";
    if (experiment_) return "tuning";
    if (card_.preparing()) return "starting";
    return card_.state() == Card::State::mining ? "mining" : "idle";
}

DeviceSnapshot Station::snapshot() const {
    const Card::Counters& counters = card_.counters();
    const double rate = experiment_ ? 0 : card_.rate();
    const hardware::Reading reading = hardware_.reading().value_or(hardware::Reading{});
    return {.index = card_.device().index,
            .name = hardware_.identity().name,
            .pci = hardware_.identity().pci,
            .architecture = card_.device().card.architecture,
            .memory_mib = card_.device().card.memory_mib,
            .state = state(),
            .fault = watchdog_.aside_because(),
            .hold = hold_,
            .preparing = card_.preparing() ? card_.preparing()->text() : "",
            .algo = job_ ? std::string(job_->algorithm->name) : "",
            .rate = rate,
            .unit = std::string(algorithm_->unit()),
            .hashes = counters.reading.hashes,
            .accepted = accepted_,
            .rejected = rejected_,
            .verified = counters.verified,
            .wrong = counters.wrong,
            .restarts = std::max<uint64_t>(counters.starts, 1) - 1,
            .batch = counters.batch,
            .pid = card_.pid(),
            .temp_c = reading.temp_c,
            .memory_temp_c = reading.memory_temp_c,
            .watts = reading.watts,
            .efficiency = reading.watts > 0 ? std::optional(rate / *reading.watts) : std::nullopt,
            .fan_percent = reading.fan_percent,
            .core_clock_mhz = reading.core_clock_mhz,
            .memory_clock_mhz = reading.memory_clock_mhz,
            .power_limit_w = reading.power_limit_w,
            .overclock_percent = 100 - 100 * hardware_.steps_backed_off() / back_off_steps};
}

}  // namespace adit::rig
