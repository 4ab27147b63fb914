#pragma once

#include "platform/state_file.hpp"
#include "tune/record.hpp"

namespace adit::rig {

/// Stores the tuner's record. A stick may roll back to 0.1.0, which would take all of `tuning` for damaged if
/// it named a later algorithm. So those have a second file.
class TuningFiles {
public:
    explicit TuningFiles(const platform::StateFolder& state);

    /// Returns what the folder's owner was told, if anything.
    std::string load(tune::Record& record) const;

    /// `on_saved` is called once, when both files have been tried.
    void save(const tune::Record& record, platform::StateFile::Saved on_saved);

private:
    platform::StateFile first_;
    platform::StateFile later_;
};

}  // namespace adit::rig
