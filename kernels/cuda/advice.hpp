// What to tell the owner when CUDA cannot be used: one line each, with the cause and the fix.
#pragma once

#include <string>

namespace adit::kernels {

inline std::string no_card_advice() {
    return "no NVIDIA card found; check that nvidia-smi lists one, and its riser and power";
}

/// Versions are in CUDA's form, 12090 for 12.9. A driver version of 0 means that there is no driver.
inline std::string old_driver_advice(int driver_version, int runtime_version) {
    const std::string needed = runtime_version >= 13000 ? "580" : "525";
    if (driver_version == 0) return "no NVIDIA driver found; install version " + needed + " or later";
    return "the NVIDIA driver is too old: it runs CUDA " + std::to_string(driver_version / 1000) + "." +
           std::to_string(driver_version % 1000 / 10) + " and this build needs CUDA " +
           std::to_string(runtime_version / 1000) + "; install version " + needed + " or later";
}

inline std::string driver_mismatch_advice() {
    return "the NVIDIA driver's library does not match its kernel module; reboot to finish the driver update";
}

inline std::string no_code_advice(int architecture) {
    const std::string number = std::to_string(architecture);
    return "this build has no code for the card (sm_" + number + "); build with 'make ARCH=" + number + "'" +
           (architecture < 75 ? " and CUDA 12" : "");
}

}  // namespace adit::kernels
