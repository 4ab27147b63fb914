#include "rig/watchdog/driver_watchdog.hpp"

#include <algorithm>
#include <utility>

namespace adit::rig {
namespace {

/// A driver that is only slow to come up at boot gets a few more tries first.
constexpr Duration wait_before_reboot = std::chrono::seconds(5);

}  // namespace

DriverWatchdog::DriverWatchdog(platform::Loop& loop, Machine& machine, IncidentLog& incidents,
                               const std::string& backend, OnCards on_cards)
    : machine_(machine),
      on_cards_(std::move(on_cards)),
      fault_(loop, incidents),
      lister_(loop, backend, [this](const CardList& list) { got_list(list); }),
      list_timer_(loop, [this] { lister_.start(); }),
      reboot_timer_(loop, [this] {
          if (machine_.may_reboot()) machine_.reboot();
      }) {}

void DriverWatchdog::listing_failed(const std::string& why, bool permanent) {
    has_list_ = false;
    set_fault("no card can be used: " + why + "; trying again");
    if (permanent) reboot_timer_.stop();
    look_for_cards();
}

void DriverWatchdog::look_for_cards() {
    if (!list_timer_.running()) list_timer_.start(backoff_.next());
}

void DriverWatchdog::got_list(const CardList& list) {
    if (!list.failure.empty()) return listing_failed(list.failure, list.permanent);
    if (!std::exchange(has_list_, true)) set_fault("");
    on_cards_(numbered(list.cards));
}

void DriverWatchdog::take(const std::vector<hardware::Reading>& readings) {
    if (readings.empty()) return;
    machine_.driver_needs_reboot = std::ranges::any_of(readings, &hardware::Reading::reboot_advised);
    if (!has_list_) return;
    set_fault(machine_.driver_needs_reboot
                  ? "the driver needs a reboot after a fatal error; cards that still mine go on until then"
                  : "");
}

void DriverWatchdog::set_fault(const std::string& text) {
    if (text.empty()) {
        reboot_timer_.stop();
        return fault_.clear();
    }
    fault_.set({"driver", "rig", text, log::Level::error});
    if (!reboot_timer_.running()) reboot_timer_.start(wait_before_reboot, wait_before_reboot);
}

}  // namespace adit::rig
