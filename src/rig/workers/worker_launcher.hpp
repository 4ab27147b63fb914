#pragma once

#include <list>

#include "rig/workers/worker_process.hpp"

namespace adit::rig {

/// The cards in use. Their first workers start one after another, since opening a card takes much memory and
/// time.
class WorkerLauncher {
public:
    explicit WorkerLauncher(platform::Loop& loop) : loop_(loop) {}
    WorkerLauncher(const WorkerLauncher&) = delete;
    WorkerLauncher& operator=(const WorkerLauncher&) = delete;
    ~WorkerLauncher();

    /// Its worker starts in its turn, once the loop runs.
    WorkerProcess& add(const Device& device, const WorkerOptions& options, WorkerProcess::Events events);
    void remove(const WorkerProcess& worker);

private:
    void start_next();
    void end_turn(const WorkerProcess& worker);

    platform::Loop& loop_;
    ResourceBuilders resource_builders_{loop_};
    std::list<WorkerProcess> workers_;
    const WorkerProcess* turn_ = nullptr;
    platform::Timer next_timer_{loop_, [this] { start_next(); }};
};

}  // namespace adit::rig
