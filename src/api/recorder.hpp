#pragma once

#include "api/history.hpp"
#include "platform/state_file.hpp"

namespace adit::api {

/// Fills a `History` while it lives, and keeps it in the state folder.
class Recorder {
public:
    Recorder(const platform::StateFolder& state, std::function<rig::Snapshot()> snapshot);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder() { save(); }

    /// Made once for each sample, however often it is asked for.
    const std::string& json();

private:
    void sample();
    void save();

    std::function<rig::Snapshot()> snapshot_;
    History history_;
    std::string json_;
    platform::StateFile file_;
    platform::Timer sample_timer_;
    platform::Timer save_timer_;
};

}  // namespace adit::api
