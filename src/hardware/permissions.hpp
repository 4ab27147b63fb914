#pragma once

#include "hardware/helper_file.hpp"
#include "hardware/recovery_settings.hpp"

namespace adit::hardware {

struct RecoverySource {
    std::string config_path;  ///< Empty for none, which allows nothing.
    /// Reads that file, or throws std::runtime_error.
    std::function<RecoverySettings()> read;
};

/// What the owner allows, by the config as it is now or else as it last could be read. The miner has no say
/// in it, since the commands run as root.
class Permissions {
public:
    Permissions(RecoverySource source, const std::string& state_dir);

    /// Reads the config again.
    const RecoverySettings& refresh();

    std::vector<std::string> problems() const { return file_.problems(); }

private:
    RecoverySource source_;
    HelperFile file_;
    RecoverySettings recovery_;
    bool stored_ = true;
};

}  // namespace adit::hardware
