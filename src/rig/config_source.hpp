#pragma once

#include <functional>

#include "config/config.hpp"

namespace adit::rig {

/// The last good config as 0.1.0 can read it, and beside that the whole of it if it holds more.
inline constexpr const char* last_good_file = "last-good.toml";
inline constexpr const char* whole_last_good_file = "last-good-whole.toml";

inline constexpr const char* on_trial_file = "on-trial.toml";

/// Where a miner's config comes from, and what it starts with.
struct ConfigSource {
    std::string path;  ///< Empty where there are only flags.
    config::Flags flags;
    std::string state_dir;

    std::string text;     ///< Of the config to start with.
    std::string problem;  ///< Why `text` is the last good one, and not the file's.

    /// As they are stored, the most complete first. Empty if there is none.
    std::vector<std::string> last_good;
    bool was_on_trial = false;  ///< Whether any config is stored as on trial.
    std::vector<std::string> state_findings;

    /// Fills in all of the above. Throws config::Error if the file is bad and no good one has been kept.
    config::Config load();

    /// Turns to the last good config, for this reason, if there is one that `serves`.
    std::optional<config::Config> fall_back(const std::string& why,
                                            const std::function<bool(const config::Config&)>& serves);

private:
    std::string stored_text(const char* name);
    void read_last_good();
};

}  // namespace adit::rig
