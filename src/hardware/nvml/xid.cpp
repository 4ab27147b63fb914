#include "hardware/nvml/xid.hpp"

#include <algorithm>
#include <array>

#include "platform/format.hpp"

namespace adit::hardware::nvml {
namespace {

DriverEvent::Severity severity_of(int xid) {
    using enum DriverEvent::Severity;
    constexpr std::array of_one_program = {8, 11, 13, 31, 32, 69, 94};
    constexpr std::array of_the_card = {48, 62, 64, 95, 109, 119, 120};
    constexpr int off_the_bus = 79;
    // It only repeats, on each card, what the driver advises in its readings.
    constexpr int recovery_advice = 154;

    if (std::ranges::count(of_one_program, xid) > 0) return needs_restart;
    if (std::ranges::count(of_the_card, xid) > 0) return needs_reset;
    if (xid == off_the_bus) return needs_reboot;
    return xid == recovery_advice ? info : warning;
}

}  // namespace

DriverEvent event_for_xid(int xid) {
    return {formatted("the driver reports Xid {}", xid), severity_of(xid)};
}

}  // namespace adit::hardware::nvml
