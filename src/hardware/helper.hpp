// The helper's process. Its loop never calls a driver, so it answers whatever they do. Both ways of
// running end the process without destructors or exit handlers, which could wait for a call that hangs.
#pragma once

#include <sys/types.h>

#include "hardware/permissions.hpp"

namespace adit::hardware {

struct HelperOptions {
    std::string socket;  ///< Empty serves the parent, on standard input.
    uid_t miner_user = 0;
    std::string state_dir;  ///< Empty keeps nothing.
    RecoverySource recovery;
};

/// Until SIGTERM, or until the parent has gone.
[[noreturn]] void serve(const HelperOptions& options);

/// Undoes what dead helpers have left. The exit status is 1 if anything remains.
[[noreturn]] void restore(const std::string& state_dir);

}  // namespace adit::hardware
