#pragma once

#include <string>

namespace adit::hardware {

/// Something that a driver reports about a card, such as one of NVIDIA's Xids.
struct DriverEvent {
    /// The last three name the mildest recovery step that can help.
    enum class Severity {
        info,     ///< For the log only.
        warning,  ///< An incident that calls for no recovery.
        needs_restart,
        needs_reset,
        needs_reboot,
    };

    std::string text;  ///< Such as "the driver reports Xid 79". Repeats of one text count as one incident.
    Severity severity = Severity::warning;

    bool operator==(const DriverEvent&) const = default;
};

}  // namespace adit::hardware
