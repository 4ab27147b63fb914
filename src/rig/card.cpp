#include "rig/card.hpp"

#include "rig/watchdog/overclock.hpp"
#include "rig/work/benchmark_work.hpp"

namespace adit::rig {
namespace {

constexpr const char* passing_over = "; leaving that pool to the other cards";

/// Only the worker knows how much is free, so it may still refuse a dataset that passes here.
std::string memory_shortage(const pool::Job& job, const backend::DeviceInfo& device) {
    if (!job.algorithm->needs_much_memory || !device.is_card()) return "";
    const pow::Bytes input = job.first_input();
    const std::optional<algo::DatasetInfo> dataset = job.algorithm->needs(input).dataset;
    const uint64_t needed_mib = job.algorithm->memory_mib(input);
    if (!dataset || needed_mib <= device.memory_mib) return "";
    return formatted("{} needs {} MB of card memory for {}, and the card has {} MB", job.algorithm->name,
                     needed_mib, dataset->label, device.memory_mib);
}

}  // namespace

Card::Card(const Dependencies& dependencies, const Device& device, const LaunchOverrides& overrides)
    : dependencies_(dependencies),
      worker_(dependencies.launcher.add(device, {.overrides = overrides, .variants = &dependencies.variants},
                                        worker_events())),
      hardware_(device, dependencies.config, dependencies.machine),
      watchdog_(dependencies.loop, dependencies.config.watchdog, worker_, hardware_, dependencies.machine,
                dependencies.incidents, [this](const Fault& fault) { return end_experiment(fault, false); }) {
}

WorkerProcess::Events Card::worker_events() {
    return {.next_task = [this](const WorkerProcess& /*worker*/) { return next_task(); },
            .on_found =
                [this](const WorkerProcess& worker, const Task& task, const worker::Found& found) {
                    if (!task.job) return;
                    dependencies_.on_share({task.job, task.extranonce2, found.nonce, found.hash,
                                            worker.device().index, found.data});
                },
            .on_progress = [this](const WorkerProcess& /*worker*/) { got_progress(); },
            .on_ready =
                [](const WorkerProcess& worker) {
                    const backend::DeviceInfo& info = worker.device().info;
                    log::info("{}: ready ({}{}{})", worker.device().label(), info.name,
                              info.pci.empty() ? "" : " at ", info.pci);
                },
            .may_build_dataset = [this](const WorkerProcess& /*worker*/) { return may_build_dataset(); },
            .on_fault = [this](const WorkerProcess& /*worker*/, const Fault& fault,
                               bool permanent) { failed(fault, permanent); },
            .on_ended = [this](const WorkerProcess& /*worker*/) { watchdog_.worker_ended(); }};
}

std::optional<Task> Card::next_task() {
    if (!wants_work()) return std::nullopt;
    if (experiment_) return benchmark_task(*experiment_->algorithm, experiment_->height);
    if (memory_shortage_.empty()) return job_ ? dependencies_.next_task(*this) : std::nullopt;
    refusal_timer_.start({});
    return std::nullopt;
}

void Card::refuse_job() {
    if (memory_shortage_.empty() || experiment_ || is_disabled()) return;
    const Fault fault{Fault::Kind::worker, memory_shortage_};
    if (!dependencies_.pass_over_pool(*this)) return give_up(fault);
    watchdog_.report(fault, passing_over);
}

void Card::remove() {
    log::info("{}: no longer in use", worker_.device().label());
    hardware_.release();
    dependencies_.launcher.remove(worker_);
}

void Card::configure(const algo::Algorithm* first_choice) {
    if (!job_) algorithm_ = first_choice;
    worker_.set_stall_time(dependencies_.config.watchdog.stall);
    if (hardware_.apply(experiment_ ? experiment_->algorithm : algorithm_))
        fault_detector_.forget_usual_rates();
    check_heat();
}

void Card::set_job(const pool::JobPointer& job) {
    const pool::JobPointer last = std::exchange(job_, job);
    if (job == last) return;
    memory_shortage_ = job ? memory_shortage(*job, worker_.device().info) : "";
    if (job && std::exchange(algorithm_, job->algorithm) != job->algorithm) {
        configure(algorithm_);
        // It may have the memory for this one.
        if (unusable_) watchdog_.retry_now();
    }
    if (experiment_) return;
    const bool adds_to_last = job && last && job->is_refill && last->node == job->node;
    adds_to_last ? worker_.top_up() : worker_.replace_work();
}

void Card::set_pause(Pause pause) {
    const bool was_paused = is_paused();
    pause_ = pause;
    if (is_paused() != was_paused) worker_.replace_work();
}

void Card::set_experiment(std::optional<Experiment> experiment) {
    if (!experiment && !experiment_) return;
    const bool same_work = experiment && experiment_ && experiment->algorithm == experiment_->algorithm;
    experiment_ = std::move(experiment);
    hardware_.set_trial(experiment_ ? std::optional(experiment_->setting) : std::nullopt);
    configure(algorithm_);
    fault_detector_.forget_usual_rates();
    if (!same_work) worker_.replace_work();
}

/// Returns whether there was one.
bool Card::end_experiment(const Fault& fault, bool permanent) {
    if (!experiment_) return false;
    const auto on_fault = experiment_->on_fault;
    set_experiment(std::nullopt);
    on_fault(fault, permanent);
    return true;
}

void Card::set_power_share(std::optional<double> limit_w, const std::string& hold) {
    if (hardware_.set_power_share(limit_w)) configure(algorithm_);
    if (std::exchange(hold_, hold) == hold) return;
    worker_.replace_work();
    if (hold.empty() || is_disabled()) {
        held_.clear();
    } else {
        held_.set({.kind = "power",
                   .subject = worker_.device().label(),
                   .text = "paused by the power cap, as " + hold,
                   .level = std::nullopt,
                   .notice = ""});
    }
    log::info("{}: {}", worker_.device().label(),
              hold.empty() ? "no longer paused by the power cap" : "paused by the power cap, as " + hold);
}

void Card::take(const std::vector<hardware::Reading>& readings) {
    const bool was_lost = hardware_.lost();
    if (const auto fault = hardware_.take(readings)) watchdog_.handle_fault(*fault);
    if (was_lost && !hardware_.lost()) watchdog_.retry_now();
    check_heat();
}

void Card::tick(Duration elapsed) {
    if (worker_.state() == WorkerProcess::State::mining) watchdog_.mined_for(elapsed);
    if (!worker_.preparing()) hardware_.end_dataset_build();
    if (worker_.counters().starts > starts_seen_) {
        starts_seen_ = worker_.counters().starts;
        restarted_at_ = Clock::now();
    }
    check_heat();
}

void Card::check_heat() {
    const bool was_hot = hardware_.hot();
    const std::optional<Problem> heat = hardware_.check_heat(worker_.device().label());
    heat ? hot_.set(*heat) : hot_.clear();
    if (hardware_.hot() != was_hot) worker_.replace_work();
}

bool Card::may_build_dataset() {
    if (!hardware_.begin_dataset_build()) return false;
    if (hardware_.has_memory_overclock()) {
        dependencies_.incidents.report(
            {"hardware", worker_.device().label(),
             "its memory offset could not be taken off; building its dataset all the same"});
    }
    return true;
}

bool Card::lacks_nonces() const {
    return job_ && wants_work() && !experiment_ && worker_.state() == WorkerProcess::State::idle;
}

std::string Card::notice() const {
    const size_t index = worker_.device().index;
    if (worker_.has_stalled()) return formatted("card {} has work, but finishes no batch", index);
    const Fault* fault = is_disabled() ? nullptr : watchdog_.current_fault();
    return fault != nullptr ? formatted("card {} is being restarted: {}", index, fault->text) : "";
}

void Card::got_progress() {
    const WorkerProcess::Counters& counters = worker_.counters();
    unusable_ = false;
    hardware_.end_dataset_build();
    if (counters.wrong != wrong_logged_ && wrong_log_.allow(Clock::now())) {
        wrong_logged_ = counters.wrong;
        log::warning("{}: {} wrong results so far, none of them sent; check its overclock and cooling",
                     worker_.device().label(), counters.wrong);
    }
    const std::optional<Fault> fault = fault_detector_.judge(
        {counters.run_id, algorithm_, counters.reading, counters.verified, counters.wrong},
        dependencies_.config.watchdog);
    const bool gave_wrong_result = std::exchange(wrong_seen_, counters.wrong) != counters.wrong;
    if (experiment_) {
        // Its pace is meant to change.
        if (gave_wrong_result) watchdog_.handle_fault({Fault::Kind::wrong, "it gave a wrong result"});
        return;
    }
    if (!fault || worker_.state() == WorkerProcess::State::ending) return;

    const bool slowed = hardware_.reading() && hardware_.reading()->slowed;
    if (fault->kind == Fault::Kind::slow &&
        (slowed || dependencies_.machine.has_lost_card || hardware_.driver_needs_reboot())) {
        dependencies_.incidents.report(
            {"slow", worker_.device().label(),
             slowed ? "it is slowed by its heat or its power supply"
                    : "it is slow, but is left running, as a new worker might not start"});
    } else if (watchdog_.handle_fault(*fault) == Recovery::tolerate) {
        fault_detector_.forget_usual_rates();
    }
}

void Card::failed(const Fault& fault, bool permanent) {
    unusable_ = false;
    if (!permanent) {
        watchdog_.handle_fault(fault);
        return;
    }
    if (end_experiment(fault, true)) return watchdog_.restart(fault);
    if (job_ && dependencies_.pass_over_pool(*this))
        return watchdog_.restart({fault.kind, fault.text + passing_over});
    give_up(fault);
}

void Card::give_up(const Fault& fault) {
    unusable_ = true;
    dependencies_.on_unusable(worker_.device().label() + ": " + fault.text);
    watchdog_.give_up(fault);
}

std::string Card::state() const {
    if (is_disabled()) return "failed";
    switch (worker_.state()) {
        case WorkerProcess::State::unstarted:
        case WorkerProcess::State::starting: return "starting";
        case WorkerProcess::State::ending:
        case WorkerProcess::State::off: return "restarting";
        case WorkerProcess::State::idle:
        case WorkerProcess::State::mining: break;
    }
    if (is_paused() || !hold_.empty()) return "paused";
    if (hardware_.hot()) return "hot";
    if (experiment_) return "tuning";
    if (worker_.preparing() && !worker_.preparing()->is_routine) return "starting";
    return worker_.state() == WorkerProcess::State::mining ? "mining" : "idle";
}

std::string Card::paused_by() const {
    constexpr std::array names{"cap", "owner", "schedule", "loss"};
    return state() == "paused" ? names.at(is_paused() ? static_cast<size_t>(pause_) : 0) : "";
}

DeviceSnapshot Card::snapshot() const {
    const WorkerProcess::Counters& counters = worker_.counters();
    const double rate = experiment_ ? 0 : worker_.rate();
    const hardware::Reading reading = hardware_.reading().value_or(hardware::Reading{});
    return {.index = worker_.device().index,
            .name = hardware_.identity().name,
            .pci = hardware_.identity().pci,
            .uuid = hardware_.identity().uuid,
            .architecture = worker_.device().info.architecture,
            .memory_mib = worker_.device().info.memory_mib,
            .state = state(),
            .fault = watchdog_.disabled_reason(),
            .hold = hold_,
            .preparing = worker_.preparing() ? worker_.preparing()->text() : "",
            .paused_by = paused_by(),
            .algo = job_ ? std::string(job_->algorithm->name) : "",
            .rate = rate,
            .unit = std::string(algorithm_->unit),
            .hashes = counters.reading.hashes,
            .accepted = accepted_,
            .rejected = rejected_,
            .verified = counters.verified,
            .wrong = counters.wrong,
            .restarts = std::max<uint64_t>(counters.starts, 1) - 1,
            .last_restart_s =
                restarted_at_ ? std::optional(to_seconds(Clock::now() - *restarted_at_)) : std::nullopt,
            .batch = counters.batch,
            .pid = worker_.pid(),
            .temp_c = reading.temp_c,
            .memory_temp_c = reading.memory_temp_c,
            .watts = reading.watts,
            .efficiency = reading.watts > 0 ? std::optional(rate / *reading.watts) : std::nullopt,
            .fan_percent = reading.fan_percent,
            .fan_rpm = reading.fan_rpm,
            .core_clock_mhz = reading.core_clock_mhz,
            .memory_clock_mhz = reading.memory_clock_mhz,
            .power_limit_w = reading.power_limit_w,
            .overclock_percent = 100 - 100 * hardware_.steps_backed_off() / back_off_steps};
}

}  // namespace adit::rig
