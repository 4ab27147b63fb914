#include "hardware/permissions.hpp"

#include <nlohmann/json.hpp>

namespace adit::hardware {

Permissions::Permissions(RecoverySource source, const std::string& state_dir)
    : source_(std::move(source)), file_(state_dir, "recovery.json") {
    if (source_.config_path.empty()) return;
    file_.read([this](const nlohmann::json& stored) {
        if (stored.at("config") != source_.config_path) return;
        recovery_ = {.reset = stored.at("reset"),
                     .reboot = stored.at("reboot"),
                     .reset_command = stored.at("reset_command"),
                     .reboot_command = stored.at("reboot_command")};
    });
    refresh();
}

const RecoverySettings& Permissions::refresh() {
    if (source_.config_path.empty()) return recovery_;
    try {
        const RecoverySettings current = source_.read();
        if (std::exchange(recovery_, current) == current && stored_) return recovery_;
    } catch (const std::runtime_error&) {
        return recovery_;  // the miner tells the owner what is wrong with the file
    }
    // First, so that a full disk cannot keep a permission that has been withdrawn.
    file_.remove();
    stored_ =
        !(recovery_.reset || recovery_.reboot) || file_.write({{"config", source_.config_path},
                                                               {"reset", recovery_.reset},
                                                               {"reboot", recovery_.reboot},
                                                               {"reset_command", recovery_.reset_command},
                                                               {"reboot_command", recovery_.reboot_command}});
    return recovery_;
}

}  // namespace adit::hardware
