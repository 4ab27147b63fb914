#pragma once

#include "api/history.hpp"
#include "platform/state_file.hpp"

namespace adit::api {

/// Fills a `History` while it lives, and keeps it in the state folder.
class Recorder {
public:
    Recorder(platform::Loop& loop, const std::string& state_dir, std::function<rig::Snapshot()> snapshot,
             const platform::StateFile::Trouble& on_trouble);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder() { file_.save(json()); }

    /// Made once for each sample, however often it is asked for.
    const std::string& json();

private:
    void sample();

    std::function<rig::Snapshot()> snapshot_;
    History history_;
    std::string json_;
    platform::StateFile file_;
    platform::Timer sample_timer_;
    platform::Timer save_timer_;
};

}  // namespace adit::api
