#pragma once

#include "rig/config_source.hpp"
#include "rig/supervisor.hpp"

namespace adit::rig {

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

    /// When a reload finds this text, it stands only if its first pools accept a share in that time.
    /// `on_noted` is called once a reboot would not make it stand either, or once that has proved impossible.
    void announce_trial(const std::string& text, Duration time, platform::StateFile::Saved on_noted);

    void share_accepted();

    /// Goes to the config that was the last good one at the start. Throws, to end the run, if that would
    /// fare no better.
    void use_last_good(const DeadEnd& dead_end);

    ConfigSnapshot snapshot() const { return {absolute_path_, source_.problem, trial_state_}; }

private:
    struct Trial {
        std::string text;
        Duration time{};
        std::optional<Instant> started_at;
    };

    /// A config that has failed its trial, while its file has yet to be put back.
    struct FailedTrial {
        std::string text;
        Instant until;
    };

    config::Config parse(const std::string& text) const;
    void use(config::Config config, const std::string& text);
    void follow_trial();
    void end_trial(const char* state);
    void trial_timed_out();
    void use_fallback();
    void keep_as_good();
    void set_problem(const std::string& problem, const char* consequence);
    void check_files();

    platform::Loop& loop_;
    ConfigSource source_;  ///< Its text is that of the config in use.
    std::string absolute_path_;
    Supervisor& supervisor_;
    std::function<void()> on_changed_;

    config::Config good_config_;
    std::string good_text_;
    platform::StateFile good_file_;
    platform::StateFile whole_good_file_;

    platform::StateFile trial_file_;
    std::optional<Trial> trial_;
    std::optional<FailedTrial> failed_trial_;
    std::string trial_state_ = "none";
    platform::Timer trial_timer_;

    std::optional<config::Config> fallback_;
    platform::Timer fallback_timer_;  ///< A dead end is met deep in the parts that a new config replaces.

    Condition on_last_good_;
    Condition refused_;
    Condition missing_file_;
    platform::Timer file_timer_;
};

}  // namespace adit::rig
