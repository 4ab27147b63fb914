#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/descriptor.hpp"
#include "platform/loop.hpp"

namespace adit::platform {

/// One run of /bin/sh -c. At its time limit, or when this object goes, it is killed with all that it started.
class ShellCommand {
public:
    /// Called once, and must not destroy this object. A failure quotes the start of the output, and never the
    /// command, which may hold a secret.
    using OnEnd = std::function<void(const std::optional<std::string>& failure)>;

    /// `variables` are as NAME=VALUE. Throws std::system_error.
    ShellCommand(Loop& loop, const std::string& command, std::vector<std::string> variables, Duration limit,
                 OnEnd on_end);
    ShellCommand(const ShellCommand&) = delete;
    ShellCommand& operator=(const ShellCommand&) = delete;
    ~ShellCommand() { kill(); }

    /// Still true after `on_end` for one that is stuck and cannot be killed.
    bool running() const { return running_; }

private:
    void kill();
    void read_output();
    void end(const std::optional<std::string>& failure);

    Handle<uv_process_t> process_{this};
    Descriptor pipe_;
    std::optional<Poll> poll_;
    Timer limit_timer_;
    OnEnd on_end_;
    std::string output_;
    bool running_ = false;
};

}  // namespace adit::platform
