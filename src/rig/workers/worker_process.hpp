#pragma once

#include "platform/child.hpp"
#include "platform/throttle.hpp"
#include "rig/devices.hpp"
#include "rig/watchdog/fault.hpp"
#include "rig/work/resource_cache.hpp"
#include "rig/work/work_source.hpp"
#include "rig/workers/launch_overrides.hpp"
#include "rig/workers/rate_meter.hpp"
#include "rig/workers/variant_memory.hpp"

namespace adit::rig {

struct WorkerOptions {
    LaunchOverrides overrides;
    Duration stall_time = std::chrono::seconds(30);
    VariantMemory* variants = nullptr;  ///< Without it, each new engine times its variants.
};

/// The supervisor's side of one device: it runs a worker, keeps work queued there, and counts.
class WorkerProcess {
public:
    enum class State { unstarted, starting, idle, mining, ending, off };

    /// All but `next_task` may be left out.
    struct Events {
        std::function<std::optional<Task>(const WorkerProcess&)> next_task;
        std::function<void(const WorkerProcess&, const Task&, const worker::Found&)> on_found =
            [](auto&&...) {};
        std::function<void(const WorkerProcess&, const Task&)> on_done = [](auto&&...) {};
        std::function<void(const WorkerProcess&)> on_progress = [](auto&&...) {};
        std::function<void(const WorkerProcess&)> on_ready = [](auto&&...) {};
        /// Asked again and again, until it says yes. Without it, a worker builds its datasets unasked.
        std::function<bool(const WorkerProcess&)> may_build_dataset;
        /// Its worker is ending, has ended, or will not die. After a `permanent` fault another would fail
        /// too.
        std::function<void(const WorkerProcess&, const Fault&, bool permanent)> on_fault = [](auto&&...) {};
        /// A worker that was `ending` has gone.
        std::function<void(const WorkerProcess&)> on_ended = [](auto&&...) {};
    };

    struct Counters {
        WorkCount reading;
        uint64_t verified = 0;
        uint64_t wrong = 0;
        uint64_t unchecked = 0;
        double expected = 0;  ///< Of `verified` and `unchecked` together.
        uint64_t nonces = 0;
        uint64_t dropped = 0;
        uint64_t starts = 0;
        uint64_t run_id = 0;  ///< Goes up whenever the card is without work for a moment.
        uint32_t batch = 0;   ///< The nonces in a full batch, of late.
    };

    /// `position` is its place among the cards in use.
    WorkerProcess(platform::Loop& loop, ResourceBuilders& builders, Device device, size_t position,
                  const WorkerOptions& options, Events events);

    /// Only while it has no worker.
    void start();

    /// Kills the worker. The state is `ending` until it has gone, which one stuck in the driver never does.
    void stop();

    void set_stall_time(Duration time) { options_.stall_time = time; }

    /// Drops the queued work, and asks for new.
    void replace_work();

    /// Asks for work if there is room for more.
    void top_up();

    const Device& device() const { return device_; }
    size_t position() const { return position_; }
    State state() const;
    const Counters& counters() const { return counters_; }
    /// While it has work that it cannot start on yet.
    const std::optional<worker::Preparing>& preparing() const { return preparing_; }
    /// Whether it has yet to hash after a break, or with a new algorithm or dataset.
    bool is_loading() const { return !is_under_way_; }
    double rate() const { return state() == State::mining ? meter_.rate(Clock::now()) : 0; }
    bool has_stalled() const { return state() == State::mining && meter_.has_stalled(Clock::now()); }
    int pid() const { return child_ ? child_->pid() : 0; }

private:
    void read_report(std::string_view line);
    void handle(const worker::Ready& ready);
    void handle(const worker::Found& found);
    void handle(const worker::Progress& progress);
    void handle(const worker::Preparing& preparing);
    void handle(const worker::Chosen& chosen);
    void handle(const worker::Unfit& unfit);
    void handle(const worker::Done& done);
    void handle(const worker::Failure& failure);
    void handle(const worker::Cards& /*cards*/) {}
    void drop_work(const pool::JobPointer& next_job);
    void expect_news_within(Duration time);
    void begin_new_run();
    void heard_nothing();
    void fail(const Fault& fault, bool permanent = false);
    void suspect_variant();
    void worker_ended(const std::string& how);

    platform::Loop& loop_;
    Device device_;
    size_t position_;
    WorkerOptions options_;
    Events events_;
    CardResources resources_;

    std::optional<platform::Child> child_;
    State phase_ = State::unstarted;  ///< Never `mining`, which is `idle` with tasks.
    platform::Timer stall_timer_;

    std::map<uint64_t, Task> tasks_;  ///< By id: all that the worker has not called done.
    uint64_t next_id_ = 1;
    uint64_t first_live_id_ = 1;  ///< Those before it have been dropped.
    bool work_is_stale_ = false;
    Instant dropped_at_;
    uint64_t hasty_drops_ = 0;
    std::string loaded_algorithm_;
    uint64_t loading_id_ = 0;  ///< The task that changed the algorithm, until it has shown progress.
    bool is_under_way_ = false;
    std::optional<worker::Preparing> preparing_;
    std::map<std::string, std::vector<std::string>> suspects_;  ///< By algorithm, the latest last.
    Instant preparing_since_;
    Instant preparing_logged_at_;
    platform::Throttle preparing_log_{30, std::chrono::minutes(1)};

    Counters counters_;
    RateMeter meter_;
};

}  // namespace adit::rig
