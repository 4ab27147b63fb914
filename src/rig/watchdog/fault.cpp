#include "rig/watchdog/fault.hpp"

#include <array>

namespace adit::rig {

std::string kind_name(Fault::Kind kind) {
    // Every driver's events are of the incident kind "xid", which is NVIDIA's word for them.
    constexpr std::array names = {"worker", "stall", "slow", "wrong", "xid", "missing"};
    return names.at(static_cast<size_t>(kind));
}

}  // namespace adit::rig
