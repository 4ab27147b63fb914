#pragma once

#include <optional>
#include <string>

namespace adit::rig {

/// The recovery steps, from the mildest. `tolerate` replaces `disable` where a card still does some work.
enum class Recovery { restart, back_off, reset, reboot, disable, tolerate };

struct Fault {
    enum class Kind { worker, stall, slow, wrong, driver_event, missing };

    Kind kind = Kind::worker;
    std::string text;
    Recovery least_recovery = Recovery::restart;  ///< Milder ones are known not to help.
};

std::string kind_name(Fault::Kind kind);

}  // namespace adit::rig
