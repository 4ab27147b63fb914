#include "rig/watchdog/fault.hpp"

#include <algorithm>
#include <array>

namespace adit::rig {

std::string kind_name(Fault::Kind kind) {
    constexpr std::array names = {"worker", "stall", "slow", "wrong", "xid", "missing"};
    return names.at(static_cast<size_t>(kind));
}

std::optional<Recovery> recovery_for_xid(int xid) {
    constexpr std::array of_one_program = {8, 11, 13, 31, 32, 69, 94};
    constexpr std::array of_the_card = {48, 62, 64, 95, 109, 119, 120};
    constexpr int off_the_bus = 79;
    if (std::ranges::count(of_one_program, xid) > 0) return Recovery::restart;
    if (std::ranges::count(of_the_card, xid) > 0) return Recovery::reset;
    if (xid == off_the_bus) return Recovery::reboot;
    return std::nullopt;
}

}  // namespace adit::rig
