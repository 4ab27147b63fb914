#pragma once

#include <string>

#include "platform/descriptor.hpp"

namespace adit::platform {

/// A file that lines are added to. At its limit it becomes PATH.1, in the place of the one before. Its calls
/// block.
class LogFile {
public:
    /// A new file is for its owner alone. Throws std::runtime_error, also for a link, which another user
    /// could have put there, and for what is no plain file.
    LogFile(const std::string& path, size_t max_bytes);

    /// Throws std::runtime_error. The next call tries again.
    void append(std::string_view lines);

private:
    void open_file();

    std::string path_;
    size_t max_bytes_;
    Descriptor file_;
};

}  // namespace adit::platform
