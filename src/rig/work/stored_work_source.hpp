#pragma once

#include "platform/state_file.hpp"
#include "platform/throttle.hpp"
#include "rig/work/work_source.hpp"

namespace adit::rig {

/// A `WorkSource` on the rig's clock, whose claims survive a restart.
class StoredWorkSource {
public:
    explicit StoredWorkSource(const platform::StateFolder& state);
    StoredWorkSource(const StoredWorkSource&) = delete;
    StoredWorkSource& operator=(const StoredWorkSource&) = delete;

    /// Gives back what was claimed and not handed out.
    ~StoredWorkSource();

    std::optional<Task> next(const pool::JobPointer& job, uint64_t nonces_wanted);

private:
    void save(bool ahead);

    WorkSource source_;
    platform::StateFile file_;
    bool has_claimed_ = false;
    platform::Throttle quick_saves_{30, std::chrono::hours(1)};
    platform::Timer save_timer_;
};

}  // namespace adit::rig
