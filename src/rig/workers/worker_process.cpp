#include "rig/workers/worker_process.hpp"

#include <system_error>

#include "platform/log.hpp"

namespace adit::rig {
namespace {

/// A fast card spends an input in half a second.
constexpr ptrdiff_t tasks_ahead = 3;

/// Bounds what a flood of jobs can pile up in front of a worker that has stopped reading.
constexpr size_t max_tasks = 16;

/// To open a card or load an algorithm, which may mean that the driver compiles it.
constexpr Duration set_up_time = std::chrono::seconds(120);

/// Jobs that come this fast, and so many in a row with no work done, starve a card whose batches are long.
constexpr Duration hasty_job_time = std::chrono::seconds(3);
constexpr uint64_t most_hasty_drops = 4;

constexpr Duration preparing_log_period = std::chrono::seconds(5);

}  // namespace

WorkerProcess::WorkerProcess(platform::Loop& loop, ResourceBuilders& builders, Device device, size_t position,
                             const WorkerOptions& options, Events events)
    : loop_(loop),
      device_(std::move(device)),
      position_(position),
      options_(options),
      events_(std::move(events)),
      resources_(builders, device_.info),
      stall_timer_(loop, [this] { heard_nothing(); }) {}

WorkerProcess::State WorkerProcess::state() const {
    return phase_ == State::idle && !tasks_.empty() ? State::mining : phase_;
}

void WorkerProcess::start() {
    phase_ = State::starting;
    ++counters_.starts;
    const backend::DeviceInfo& info = device_.info;
    std::vector<std::string> arguments = {"worker",
                                          "--backend",
                                          info.backend,
                                          "--shared-kb",
                                          std::to_string(options_.overrides.shared_kb),
                                          "--intensity",
                                          std::to_string(options_.overrides.intensity(position_))};
    if (!info.uuid.empty()) arguments.insert(arguments.end(), {"--uuid", info.uuid});
    try {
        child_.emplace(loop_, std::move(arguments), backend::find(info.backend)->worker_environment(info),
                       platform::Child::Events{
                           .on_line = [this](std::string_view line) { read_report(line); },
                           .on_exit = [this](const std::string& how) { worker_ended("its worker " + how); }});
        expect_news_within(set_up_time);
    } catch (const std::system_error& error) {
        worker_ended(error.what());
    }
}

void WorkerProcess::stop() {
    if (phase_ == State::ending) return;
    phase_ = child_ ? State::ending : State::off;
    if (!child_) return;
    child_->kill();
    stall_timer_.start(options_.stall_time);
}

void WorkerProcess::replace_work() {
    work_is_stale_ = true;
    top_up();
}

void WorkerProcess::read_report(std::string_view line) {
    worker::Report report;
    try {
        report = worker::decode_report(line);
    } catch (const std::invalid_argument& error) {
        report = worker::Failure{std::string("its worker sent ") + error.what(), false};
    }
    std::visit([this](const auto& content) { handle(content); }, report);
}

void WorkerProcess::handle(const worker::Ready& /*ready*/) {
    if (phase_ != State::starting) return;
    phase_ = State::idle;
    stall_timer_.stop();
    events_.on_ready(*this);
    top_up();
}

void WorkerProcess::handle(const worker::Found& found) {
    if (const auto task = tasks_.find(found.work_id); task != tasks_.end())
        events_.on_found(*this, task->second, found);
}

void WorkerProcess::handle(const worker::Progress& progress) {
    if (const auto ended = std::exchange(preparing_, std::nullopt); ended && !ended->is_routine)
        log::info("{}: that took {:.1f} s; hashing", device_.label(),
                  to_seconds(Clock::now() - preparing_since_));
    // A worker waits for a supervisor that stands still, and that is not to count against its rate.
    if (counters_.reading.at < loop_.resumed_at()) begin_new_run();
    counters_.reading = {progress.at, counters_.reading.hashes + progress.hashes};
    counters_.verified += progress.verified;
    counters_.wrong += progress.wrong;
    counters_.nonces += progress.nonces;
    counters_.unchecked += progress.unchecked;
    counters_.expected += progress.expected;
    counters_.dropped += progress.dropped;
    counters_.batch = progress.batch;
    if (progress.nonces > 0) hasty_drops_ = 0;
    // While older tasks remain, this may be their progress, and the new algorithm is still to be loaded.
    if (!tasks_.empty() && tasks_.begin()->first >= loading_id_) {
        meter_.add(counters_.reading);
        is_under_way_ = true;
        expect_news_within(options_.stall_time);
    }
    events_.on_progress(*this);
}

void WorkerProcess::handle(const worker::Preparing& preparing) {
    const Instant now = Clock::now();
    const bool is_new = !preparing_ || preparing_->activity != preparing.activity;
    if (is_new) preparing_since_ = now;
    if (is_new || (preparing.percent > 0 && now - preparing_logged_at_ >= preparing_log_period)) {
        preparing_logged_at_ = now;
        if (!preparing.is_routine && preparing_log_.allow(now))
            log::info("{}: {}", device_.label(), preparing.text());
    }
    preparing_ = preparing;
    is_under_way_ = is_under_way_ && preparing.is_routine;
    begin_new_run();
    expect_news_within(set_up_time);
    if (tasks_.empty()) return;
    if (preparing.asks_to_build != 0 && phase_ == State::idle && events_.may_build_dataset(*this))
        child_->channel().send(worker::encode(worker::BuildDataset{preparing.asks_to_build}));
    for (const auto& resource : tasks_.begin()->second.resources) {
        if (resource->failure) return handle(*resource->failure);
    }
}

void WorkerProcess::handle(const worker::Chosen& chosen) {
    log::info("{}: {} uses its {} kernel ({})", device_.label(), chosen.kernel, chosen.variant,
              chosen.figures);
    if (preparing_) preparing_->variant.clear();
    if (options_.variants != nullptr)
        options_.variants->remember(device_.info, chosen.kernel, chosen.variant);
}

void WorkerProcess::handle(const worker::Unfit& unfit) {
    log::warning("{}: {} will not use its {} kernel: {}", device_.label(), unfit.kernel, unfit.variant,
                 unfit.reason);
}

void WorkerProcess::handle(const worker::Done& done) {
    if (const auto task = tasks_.extract(done.work_id)) events_.on_done(*this, task.mapped());
    top_up();
    if (tasks_.empty()) {
        if (phase_ == State::idle) stall_timer_.stop();
        preparing_.reset();
        is_under_way_ = false;
        begin_new_run();
    }
}

void WorkerProcess::handle(const worker::Failure& failure) {
    fail({Fault::Kind::worker, failure.reason}, failure.permanent);
}

void WorkerProcess::top_up() {
    if (phase_ != State::idle || tasks_.size() >= max_tasks) return;
    platform::Channel& channel = child_->channel();
    std::optional<Task> successor;
    if (std::exchange(work_is_stale_, false) && tasks_.lower_bound(first_live_id_) != tasks_.end()) {
        successor = events_.next_task(*this);
        drop_work(successor ? successor->job : nullptr);
    }
    while (std::distance(tasks_.lower_bound(first_live_id_), tasks_.end()) < tasks_ahead) {
        std::optional<Task> task = successor ? std::exchange(successor, {}) : events_.next_task(*this);
        if (!task) return;
        task->work.id = next_id_++;
        task->work.may_build = !events_.may_build_dataset;
        if (options_.variants != nullptr)
            task->work.variant =
                options_.variants->recall(device_.info, algo::find(task->work.algorithm).kernel);
        task->work.suspects = suspects_[task->work.algorithm];
        resources_.equip(*task);
        if (std::exchange(loaded_algorithm_, task->work.algorithm) != task->work.algorithm) {
            loading_id_ = task->work.id;
            is_under_way_ = false;
            begin_new_run();
            expect_news_within(set_up_time);
        } else if (!stall_timer_.running()) {
            expect_news_within(options_.stall_time);
        }
        channel.send(worker::encode(task->work));
        tasks_.emplace(task->work.id, std::move(*task));
    }
}

void WorkerProcess::drop_work(const pool::JobPointer& next_job) {
    const pool::JobPointer& last_job = tasks_.rbegin()->second.job;
    const bool is_still_valid =
        next_job && last_job && !next_job->clean && next_job->algorithm == last_job->algorithm;
    child_->channel().send(worker::encode(worker::DropWork{is_still_valid}));
    first_live_id_ = next_id_;

    // A card is not to blame for a pool that voids each job before a batch can end.
    const Instant last_drop = std::exchange(dropped_at_, Clock::now());
    if (dropped_at_ - last_drop > hasty_job_time) hasty_drops_ = 0;
    if (++hasty_drops_ > most_hasty_drops) ++counters_.run_id;
}

void WorkerProcess::expect_news_within(Duration time) {
    if (phase_ != State::ending) stall_timer_.start(std::max(time, options_.stall_time));
}

void WorkerProcess::begin_new_run() {
    meter_.reset();
    ++counters_.run_id;
}

void WorkerProcess::heard_nothing() {
    if (phase_ == State::ending) {
        const Fault stuck{Fault::Kind::stall, "its worker is stuck in the driver, and cannot be killed",
                          Recovery::reboot};
        return events_.on_fault(*this, stuck, false);
    }
    fail({Fault::Kind::stall,
          phase_ == State::starting ? "its worker hangs at start" : "it has work but finishes no batch"});
}

void WorkerProcess::fail(const Fault& fault, bool permanent) {
    if (phase_ == State::ending) return;
    if (!permanent) suspect_variant();
    stop();
    events_.on_fault(*this, fault, permanent);
}

/// One that crashes a compiler or hangs the card would otherwise be the first again after each restart.
void WorkerProcess::suspect_variant() {
    if (!preparing_ || preparing_->variant.empty()) return;
    std::vector<std::string>& suspects = suspects_[loaded_algorithm_];
    std::erase(suspects, preparing_->variant);
    suspects.push_back(preparing_->variant);
}

void WorkerProcess::worker_ended(const std::string& how) {
    const bool expected = std::exchange(phase_, State::off) == State::ending;
    if (!expected) suspect_variant();
    child_.reset();
    stall_timer_.stop();
    tasks_.clear();
    preparing_.reset();
    loaded_algorithm_.clear();
    begin_new_run();
    expected ? events_.on_ended(*this) : events_.on_fault(*this, {Fault::Kind::worker, how}, false);
}

}  // namespace adit::rig
