#pragma once

#include "hardware/cards.hpp"
#include "hardware/permissions.hpp"
#include "platform/shell_command.hpp"

namespace adit::hardware {

/// Runs the owner's commands: one reset and one reboot at a time, and neither waits for the other.
class RecoveryCommands {
public:
    /// Called once, perhaps before the request returns.
    using Outcome = platform::ShellCommand::OnEnd;

    RecoveryCommands(platform::Loop& loop, Cards& cards, Permissions& permissions);

    void reset(const std::string& pci, const Outcome& outcome);
    void reboot(const Outcome& outcome);

    /// Call it whenever a call to a driver has ended.
    void advance();

    /// Kills what runs. No outcome follows.
    void abandon();

private:
    struct PendingReset {
        std::string pci;
        std::string command;
        Outcome outcome;
    };

    void run_reset();
    void end_reset(const std::optional<std::string>& failure);
    void run(std::optional<platform::ShellCommand>& slot, const std::string& command, const std::string& pci,
             const char* key, const Outcome& outcome);

    platform::Loop& loop_;
    Cards& cards_;
    Permissions& permissions_;
    std::optional<PendingReset> reset_;
    /// Runs while the cards are being closed.
    platform::Timer closing_timer_;
    std::optional<platform::ShellCommand> reset_command_;
    std::optional<platform::ShellCommand> reboot_command_;
};

}  // namespace adit::hardware
