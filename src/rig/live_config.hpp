#pragma once

#include "rig/supervisor.hpp"

namespace adit::rig {

/// Where a miner's config comes from, and what it starts with.
struct ConfigSource {
    std::string path;  ///< Empty where there are only flags.
    config::Flags flags;
    std::string state_dir;

    std::string text;
    std::string problem;  ///< Why `text` is the last good one, and not the file's.
    std::vector<std::string> state_troubles;

    /// Fills in the three above. Throws config::Error if the file is bad and no good one has been kept.
    config::Config load();
};

/// Brings changes of the config file to a running miner, and keeps the last good one.
class LiveConfig {
public:
    struct Outcome {
        std::string text;
        std::vector<std::string> warnings;
    };

    /// `on_changed` is called whenever the supervisor has been given another config.
    LiveConfig(platform::Loop& loop, ConfigSource source, Supervisor& supervisor,
               std::function<void()> on_changed);

    // These three throw config::Error, and then change nothing.

    Outcome check(const std::string& text) const;
    Outcome reload();

    /// If the next reload finds this text, it stands only if a share is accepted in that time. `on_noted` is
    /// called once a reboot would not make it stand either, or once that has proved impossible.
    void announce_trial(const std::string& text, Duration time, platform::StateFile::Saved on_noted);

    void share_accepted(const pool::Receipt& receipt);
    ConfigSnapshot snapshot() const { return {absolute_path_, source_.problem, trial_state_}; }

private:
    struct Trial {
        std::string text;
        Duration time{};
        std::optional<Instant> started_at;
    };

    config::Config parse(const std::string& text) const;
    void keep_as_good(const std::string& text);
    void fail_trial();

    ConfigSource source_;  ///< Its text is that of the last good config.
    std::string absolute_path_;
    Supervisor& supervisor_;
    std::function<void()> on_changed_;
    config::Config good_config_;
    platform::StateFile good_file_;
    platform::StateFile trial_file_;
    std::optional<Trial> trial_;
    bool trial_on_disk_ = false;
    std::string trial_state_ = "none";
    platform::Timer trial_timer_;
};

}  // namespace adit::rig
