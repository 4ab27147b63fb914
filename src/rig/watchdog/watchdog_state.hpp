#pragma once

#include <map>

#include "platform/state_file.hpp"

namespace adit::rig {

/// What the watchdog must still know after a reboot.
class WatchdogState {
public:
    struct BackOff {
        std::string overclock;  ///< What the config asked for then. Another overclock starts afresh.
        int steps = 0;
    };

    explicit WatchdogState(const platform::StateFolder& state);

    size_t reboots() const { return reboots_; }
    void set_reboots(size_t count, platform::StateFile::Saved on_saved = {});

    BackOff back_off(const std::string& uuid) const;
    void set_back_off(const std::string& uuid, const BackOff& back_off);

private:
    std::string text() const;

    platform::StateFile file_;
    size_t reboots_ = 0;
    std::map<std::string, BackOff> back_offs_;
};

}  // namespace adit::rig
