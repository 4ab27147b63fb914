#include "rig/workers/worker_launcher.hpp"

namespace adit::rig {
namespace {

/// A card that hangs as it opens holds up the others no longer than this.
constexpr Duration longest_turn = std::chrono::seconds(10);

}  // namespace

/// All are killed before any is waited for, so that the waits overlap.
WorkerLauncher::~WorkerLauncher() {
    for (WorkerProcess& worker : workers_) worker.stop();
}

WorkerProcess& WorkerLauncher::add(const Device& device, const WorkerOptions& options,
                                   WorkerProcess::Events events) {
    events.on_ready = [this, on_ready = events.on_ready](const WorkerProcess& worker) {
        end_turn(worker);
        on_ready(worker);
    };
    events.on_fault = [this, on_fault = events.on_fault](const WorkerProcess& worker, const Fault& fault,
                                                         bool permanent) {
        end_turn(worker);
        on_fault(worker, fault, permanent);
    };
    if (turn_ == nullptr) next_timer_.start({});
    return workers_.emplace_back(loop_, resource_builders_, device, workers_.size(), options,
                                 std::move(events));
}

void WorkerLauncher::remove(const WorkerProcess& worker) {
    end_turn(worker);
    workers_.remove_if([&worker](const WorkerProcess& each) { return &each == &worker; });
}

void WorkerLauncher::start_next() {
    const auto next = std::ranges::find(workers_, WorkerProcess::State::unstarted, &WorkerProcess::state);
    turn_ = next != workers_.end() ? &*next : nullptr;
    if (turn_ == nullptr) return;
    next_timer_.start(longest_turn);
    next->start();
}

void WorkerLauncher::end_turn(const WorkerProcess& worker) {
    if (&worker == turn_) next_timer_.start({});
}

}  // namespace adit::rig
