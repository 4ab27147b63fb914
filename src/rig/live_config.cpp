#include "rig/live_config.hpp"

#include <filesystem>

#include "platform/text.hpp"

namespace adit::rig {
namespace {

constexpr const char* good_name = "last-good.toml";
constexpr const char* trial_name = "on-trial.toml";

/// Empty if there is none.
std::string stored_text(const std::string& folder, const char* name,
                        const platform::StateFile::Trouble& on_trouble) {
    std::string stored;
    platform::load_state(
        folder, name, [&](const std::string& text) { stored = text; }, on_trouble);
    return stored;
}

}  // namespace

config::Config ConfigSource::load() {
    if (path.empty()) return config::from_flags(flags);
    const auto note = [this](const std::string& trouble) { state_troubles.push_back(trouble); };
    const std::string good = stored_text(state_dir, good_name, note);
    try {
        text = config::read_text(path);
        config::Config config = config::parse(text, path, flags);
        if (good.empty() || text != stored_text(state_dir, trial_name, note)) return config;
        problem = path + ": it was on trial, and no share confirmed it";
    } catch (const config::Error& error) {
        if (good.empty()) {
            for (const std::string& trouble : state_troubles) log::warning("{}", trouble);
            throw;
        }
        problem = error.what();
    }
    try {
        text = good;
        return config::parse(text, path, flags);
    } catch (const config::Error&) {
        throw config::Error(problem + "; the last good config no longer serves either");
    }
}

LiveConfig::LiveConfig(platform::Loop& loop, ConfigSource source, Supervisor& supervisor,
                       std::function<void()> on_changed)
    : source_(std::move(source)),
      absolute_path_(source_.path.empty() ? "" : std::filesystem::absolute(source_.path)),
      supervisor_(supervisor),
      on_changed_(std::move(on_changed)),
      good_config_(supervisor.config()),
      good_file_(loop, source_.state_dir, good_name, supervisor.incidents().state_trouble()),
      trial_file_(loop, source_.state_dir, trial_name, supervisor.incidents().state_trouble()),
      trial_timer_(loop, [this] { fail_trial(); }) {
    IncidentLog& incidents = supervisor_.incidents();
    for (const std::string& trouble : source_.state_troubles) incidents.state_trouble()(trouble);
    if (source_.path.empty()) return;
    trial_on_disk_ = !stored_text(source_.state_dir, trial_name, incidents.state_trouble()).empty();
    if (source_.problem.empty()) {
        keep_as_good(std::exchange(source_.text,
                                   stored_text(source_.state_dir, good_name, [](const std::string&) {})));
    } else {
        incidents.report("config", "config", source_.problem + "; MINING ON THE LAST GOOD CONFIG INSTEAD",
                         log::Level::error);
    }
}

config::Config LiveConfig::parse(const std::string& text) const {
    return config::parse(text, source_.path, source_.flags);
}

LiveConfig::Outcome LiveConfig::check(const std::string& text) const {
    return {"ok", supervisor_.vet(parse(text))};
}

LiveConfig::Outcome LiveConfig::reload() {
    std::string text;
    config::Config config;
    Outcome outcome;
    try {
        if (source_.path.empty()) throw config::Error("this miner was started without a config file");
        text = config::read_text(source_.path);
        config = parse(text);
        outcome.warnings = supervisor_.vet(config);
    } catch (const config::Error& error) {
        supervisor_.incidents().report(
            "config", "config", std::string(error.what()) + "; mining on as before", log::Level::error);
        throw;
    }
    const auto changed = config::changed_sections(supervisor_.config(), config);
    outcome.text =
        changed.empty() ? "reloaded; nothing has changed" : "reloaded; changed: " + platform::joined(changed);
    log::info("config: {}", outcome.text);
    for (const std::string& warning : outcome.warnings) log::warning("{}", warning);
    supervisor_.reconfigure(std::move(config));
    on_changed_();
    source_.problem.clear();

    if (!trial_ || trial_->text != text) {
        if (trial_state_ == "running") trial_state_ = "none";
        keep_as_good(text);
    } else if (!trial_->started_at) {
        log::info("config: on trial until a share is accepted, for {} at most",
                  platform::duration_text(trial_->time));
        trial_->started_at = Clock::now();
        trial_state_ = "running";
        trial_timer_.start(trial_->time);
    }
    return outcome;
}

void LiveConfig::announce_trial(const std::string& text, Duration time, platform::StateFile::Saved on_noted) {
    if (trial_state_ == "running") throw config::Error("another config is still on trial");
    trial_ = {text, time, {}};
    trial_on_disk_ = true;
    trial_file_.save(text, std::move(on_noted));
}

void LiveConfig::share_accepted(const pool::Receipt& receipt) {
    if (!trial_ || !trial_->started_at || receipt.sent_at < *trial_->started_at) return;
    log::info("config: confirmed by an accepted share");
    trial_state_ = "passed";
    keep_as_good(std::string(trial_->text));
}

void LiveConfig::keep_as_good(const std::string& text) {
    trial_.reset();
    trial_timer_.stop();
    good_config_ = supervisor_.config();
    if (std::exchange(trial_on_disk_, false)) trial_file_.save("");
    if (std::exchange(source_.text, text) != text) good_file_.save(text);
}

/// Whoever asked for the trial puts the old file back: a miner never writes its config.
void LiveConfig::fail_trial() {
    source_.problem =
        formatted("{}: no share was accepted within {}", source_.path, platform::duration_text(trial_->time));
    trial_.reset();
    trial_state_ = "failed";
    supervisor_.incidents().report(
        "config", "config", source_.problem + "; going back to the last good config", log::Level::error);
    supervisor_.reconfigure(good_config_);
    on_changed_();
}

}  // namespace adit::rig
