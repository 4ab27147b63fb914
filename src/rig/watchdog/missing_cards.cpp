#include "rig/watchdog/missing_cards.hpp"

#include "platform/text.hpp"

namespace adit::rig {

MissingCards::MissingCards(platform::Loop& loop, Machine& machine, IncidentLog& incidents)
    : condition_(loop, incidents), reboot_timer_(loop, [&machine] {
          if (machine.may_reboot()) machine.reboot();
      }) {}

void MissingCards::check(const config::Config& config, const Selection& selection) {
    const size_t present = selection.devices.size();
    missing_ = std::max(present + selection.missing.size(), config.expected_gpus) - present;
    std::string shortage;
    if (!selection.missing.empty()) {
        shortage =
            "there is no card " + platform::joined({selection.missing.begin(), selection.missing.end()});
    } else if (present < config.expected_gpus) {
        shortage = formatted("only {} of the {} expected cards are in use", present, config.expected_gpus);
    }
    const bool at_start = !std::exchange(checked_, true);
    if (std::exchange(shortage_, shortage) == shortage) return;
    reboot_timer_.stop();
    if (shortage.empty()) return condition_.clear();
    condition_.set({.kind = "missing",
                    .subject = "rig",
                    .text = shortage + "; check risers and power",
                    .level = log::Level::error,
                    .notice = shortage});
    if (at_start) reboot_timer_.start(config.watchdog.stall);
}

}  // namespace adit::rig
