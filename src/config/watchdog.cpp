#include "config/watchdog.hpp"

namespace adit::config {
namespace {

std::string parse_command(const std::string& text) {
    if (text.empty()) throw std::invalid_argument("is empty; give a command, or leave the key out");
    return text;
}

}  // namespace

Watchdog read_watchdog(const Section& file) {
    const Section section = file.section(
        "watchdog", {"stall_s", "slow_s", "slow_percent", "wrong_results", "restarts", "calm_s", "retry_s",
                     "reset", "reset_command", "reboot", "reboot_command", "max_reboots"});
    Watchdog watchdog;
    watchdog.stall = section.seconds("stall_s").value_or(watchdog.stall);
    watchdog.slow = section.seconds("slow_s").value_or(watchdog.slow);
    watchdog.slow_percent = section.number("slow_percent", 0, 95).value_or(watchdog.slow_percent);
    watchdog.wrong_results = section.whole_number("wrong_results", 1, 1000).value_or(watchdog.wrong_results);
    watchdog.calm = section.seconds("calm_s").value_or(watchdog.calm);
    watchdog.restarts = section.whole_number("restarts", 1, 1000).value_or(watchdog.restarts);
    watchdog.retry = section.seconds("retry_s").value_or(watchdog.retry);
    watchdog.max_reboots = section.whole_number("max_reboots", 1, 100).value_or(watchdog.max_reboots);

    hardware::RecoverySettings& recovery = watchdog.recovery;
    recovery.reset = section.boolean("reset").value_or(recovery.reset);
    recovery.reboot = section.boolean("reboot").value_or(recovery.reboot);
    recovery.reset_command = section.parsed("reset_command", parse_command).value_or(recovery.reset_command);
    recovery.reboot_command =
        section.parsed("reboot_command", parse_command).value_or(recovery.reboot_command);
    return watchdog;
}

}  // namespace adit::config
