#pragma once

#include <deque>

#include "worker/batch_sizer.hpp"
#include "worker/engine_setup.hpp"

namespace adit::worker {

/// The one scan loop, for every algorithm and backend: it cuts work into batches, keeps the device busy, and
/// has the candidates judged. It never waits, so one thread can drive several.
class ScanLoop {
public:
    struct Dependencies {
        std::function<std::unique_ptr<kernels::Engine>(const algo::Algorithm&)> make_engine;
        std::function<void(const Report&)> report;
        /// Hands over any commands that have come, just before a finished batch is replaced.
        std::function<void()> poll_commands;
        std::function<Instant()> now;
    };

    /// With `fixed_batch`, batches have that size where the engine can take it, however long they last.
    explicit ScanLoop(Dependencies dependencies, std::optional<uint32_t> fixed_batch = {})
        : dependencies_(std::move(dependencies)), fixed_batch_(fixed_batch) {}

    void handle(const Command& command);

    bool busy() const { return !queue_.empty() || !in_flight_.empty(); }

    /// Collects one batch if it is done, or takes a step towards a new setup. Returns the time to wait before
    /// the next step. Throws a DeviceError when the device fails.
    Duration step();

private:
    /// A search stays alive while it is queued or has batches in flight.
    struct Launched {
        std::shared_ptr<Search> search;
        kernels::Batch batch;
        bool is_dropped = false;
        bool is_cancelled = false;
    };

    bool is_ready_for(const Search& search) const {
        return setup_ && !needs_rebuild_ && setup_->is_ready_for(search);
    }
    Duration get_ready(const Search& search);
    void size_batches();
    size_t wanted_in_flight() const;
    Duration nap() const;
    void launch_batches();
    void cancel_batches();
    kernels::Batch next_batch(const Search& search) const;
    void judge(const Launched& launched, kernels::BatchResult result);
    void report_progress();
    void report_if_done(const std::shared_ptr<Search>& search) const;

    Dependencies dependencies_;
    std::optional<uint32_t> fixed_batch_;
    std::unique_ptr<EngineSetup> setup_;
    bool needs_rebuild_ = false;
    std::optional<Instant> rebuilt_at_;
    Judge judge_;
    BatchSizer sizer_{1, 1};
    std::deque<std::shared_ptr<Search>> queue_;
    std::deque<Launched> in_flight_;
    bool job_is_new_ = false;
    Progress progress_;
    Instant reported_at_;
    Instant collected_at_;
};

}  // namespace adit::worker
