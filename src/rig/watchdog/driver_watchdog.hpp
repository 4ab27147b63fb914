#pragma once

#include "rig/devices.hpp"
#include "rig/watchdog/machine.hpp"

namespace adit::rig {

/// Treats the faults of the driver as a whole, each as one incident of the rig, and reboots where that is
/// allowed.
class DriverWatchdog {
public:
    using OnCards = std::function<void(std::vector<Device>)>;

    DriverWatchdog(platform::Loop& loop, Machine& machine, IncidentLog& incidents, const std::string& backend,
                   OnCards on_cards);

    /// The driver has given no card that can be used, for this reason. No reboot is tried for one that is
    /// `permanent`.
    void listing_failed(const std::string& why, bool permanent = false);

    /// Lists the cards again after a while, for a rig that has none to use.
    void look_for_cards();

    void take(const std::vector<hardware::Reading>& readings);

private:
    void got_list(const CardList& list);
    void set_fault(const std::string& text);

    Machine& machine_;
    OnCards on_cards_;
    Condition fault_;
    bool has_list_ = true;
    CardLister lister_;
    platform::Backoff backoff_;
    platform::Timer list_timer_;
    platform::Timer reboot_timer_;
};

}  // namespace adit::rig
