#pragma once

#include <optional>
#include <string>

namespace adit::cli {

/// The copy of a config as it was before its last change, which lies beside it with its owner and mode. Use
/// it only under the lock of `ConfigChange`. All of it throws std::runtime_error.
class PreviousConfig {
public:
    /// `config_path` is no link.
    explicit PreviousConfig(const std::string& config_path);

    const std::string& path() const { return path_; }

    /// Nothing if no change has been made.
    std::optional<std::string> text() const;

    /// Before a change. The copy that is there stays until `settle`, since the change may fail.
    void set_aside(const std::string& text) const;

    /// After a change, however it has ended, and also if a power cut has: what was set aside becomes the
    /// copy, unless the config holds just that.
    void settle() const;

private:
    std::string config_path_;
    std::string path_;
    std::string aside_path_;
};

}  // namespace adit::cli
