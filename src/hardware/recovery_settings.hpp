#pragma once

#include <string>

namespace adit::hardware {

/// The drastic recovery steps that the owner allows. The members' names are the keys of `[watchdog]`.
struct RecoverySettings {
    bool reset = false;
    bool reboot = false;
    /// For /bin/sh. The card is named in ADIT_GPU_PCI and ADIT_GPU_UUID.
    std::string reset_command = R"(nvidia-smi --gpu-reset -i "$ADIT_GPU_PCI")";
    std::string reboot_command = "systemctl reboot";

    bool operator==(const RecoverySettings&) const = default;
};

}  // namespace adit::hardware
