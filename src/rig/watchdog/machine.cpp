#include "rig/watchdog/machine.hpp"

#include "rig/alerts/sender.hpp"

namespace adit::rig {
namespace {

/// For the incident to reach the disk and the alerts.
constexpr Duration reboot_notice = std::chrono::seconds(2);

/// Cards that fail together cost one reboot.
constexpr Duration least_reboot_gap = std::chrono::minutes(5);

/// By time spent running, as a rig's calendar may start anew at each boot.
constexpr Duration reboot_count_lifetime = std::chrono::hours(24);

}  // namespace

Machine::Machine(const platform::StateFolder& state, hardware::Link::Options helper,
                 hardware::Link::Events events, const config::Watchdog& limits, IncidentLog& incidents)
    : loop_(state.loop),
      helper_(std::move(helper)),
      events_(std::move(events)),
      limits_(limits),
      incidents_(incidents),
      state_(state),
      nvidia_history_(state),
      reboot_timer_(loop_,
                    [this] {
                        link_->reboot([this](const std::optional<std::string>& failure) {
                            if (failure) reboot_failed(*failure);
                        });
                    }),
      count_reset_timer_(loop_, [this] { state_.set_reboots(0); }) {
    if (state_.reboots() > 0) count_reset_timer_.start(reboot_count_lifetime);
}

void Machine::use_helper() {
    if (!link_) link_.emplace(loop_, helper_, events_);
}

void Machine::set_controls(const std::string& pci, const hardware::Controls& controls) {
    if (link_ && !pci.empty()) link_->set_controls(pci, controls);
}

void Machine::reset(const std::string& pci, hardware::Link::Outcome outcome) {
    link_.value().reset(pci, std::move(outcome));
}

bool Machine::may_reboot() const {
    return limits_.recovery.reboot && state_.reboots() < limits_.max_reboots &&
           Clock::now() >= next_reboot_at_;
}

void Machine::reboot() {
    next_reboot_at_ = Clock::now() + least_reboot_gap;
    count_reset_timer_.start(reboot_count_lifetime);
    state_.set_reboots(state_.reboots() + 1, [this](const std::optional<std::string>& failure) {
        if (failure) {
            state_.set_reboots(std::max<size_t>(state_.reboots(), 1) - 1);
            return reboot_failed("it could not be counted, since " + *failure);
        }
        incidents_.report(
            {.kind = "reboot",
             .subject = "rig",
             .text = formatted("reboot {} of at most {}", state_.reboots(), limits_.max_reboots),
             .level = log::Level::error,
             .stops_rig = true});
        incidents_.alerts().hurry();
        incidents_.save();
        reboot_timer_.start(reboot_notice);
    });
}

void Machine::reboot_failed(const std::string& reason) {
    incidents_.report({"reboot", "rig", "no reboot: " + reason, log::Level::error});
    incidents_.alerts().withdraw("reboot");
}

}  // namespace adit::rig
