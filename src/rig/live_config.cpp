#include "rig/live_config.hpp"

#include <filesystem>
#include <utility>

#include "config/format1.hpp"
#include "platform/files.hpp"
#include "platform/text.hpp"

namespace adit::rig {
namespace {

/// Whoever asks for a trial puts its file in place, and the old one back, well within this.
constexpr Duration time_to_replace_the_file = std::chrono::minutes(1);

constexpr Duration file_check_period = std::chrono::seconds(2);

}  // namespace

LiveConfig::LiveConfig(platform::Loop& loop, ConfigSource source, Supervisor& supervisor,
                       std::function<void()> on_changed)
    : loop_(loop),
      source_(std::move(source)),
      absolute_path_(source_.path.empty() ? "" : std::filesystem::absolute(source_.path)),
      supervisor_(supervisor),
      on_changed_(std::move(on_changed)),
      good_config_(supervisor.config()),
      good_text_(source_.last_good.empty() ? "" : source_.last_good.front()),
      good_file_(supervisor.state(), last_good_file),
      whole_good_file_(supervisor.state(), whole_last_good_file),
      trial_file_(supervisor.state(), on_trial_file),
      trial_timer_(loop, [this] { trial_timed_out(); }),
      fallback_timer_(loop, [this] { use_fallback(); }),
      on_last_good_(loop, supervisor.incidents()),
      refused_(loop, supervisor.incidents()),
      missing_file_(loop, supervisor.incidents()),
      file_timer_(loop, [this] { check_files(); }) {
    for (const std::string& finding : source_.state_findings) supervisor.state().on_finding(finding);
    if (source_.path.empty()) return;
    if (source_.problem.empty()) {
        keep_as_good();
    } else {
        good_text_ = source_.text;
        set_problem(source_.problem, "MINING ON THE LAST GOOD CONFIG INSTEAD");
    }
    check_files();
}

config::Config LiveConfig::parse(const std::string& text) const {
    return config::parse(text, source_.path, source_.flags);
}

LiveConfig::Outcome LiveConfig::check(const std::string& text) const {
    return {"ok", supervisor_.vet(parse(text))};
}

LiveConfig::Outcome LiveConfig::reload() {
    if (source_.path.empty()) {
        log::warning("config: there is no file to reload");
        throw config::Error("this miner was started without a config file");
    }

    std::string text;
    config::Config config;
    Outcome outcome;
    refused_.clear();
    try {
        text = config::read_text(source_.path);
        if (failed_trial_ && failed_trial_->text == text && loop_.now() < failed_trial_->until)
            throw config::Error(source_.path + ": it has just failed its trial");
        // What is in use or was good stays so, though a file that it names has gone since.
        config = text == source_.text || text == good_text_
                     ? config::parse_despite_missing_files(text, source_.path, source_.flags)
                     : parse(text);
        outcome.warnings = supervisor_.vet(config);
    } catch (const config::Error& error) {
        refused_.set({"config", "config", error.what() + std::string("; mining continues as before"),
                      log::Level::error});
        file_timer_.start(file_check_period);
        throw;
    }

    const auto changed = config::changed_sections(supervisor_.config(), config);
    outcome.text =
        changed.empty() ? "reloaded; nothing has changed" : "reloaded; changed: " + platform::joined(changed);
    log::info("config: {}", outcome.text);
    for (const std::string& warning : outcome.warnings) log::warning("{}", warning);

    const bool is_other_text = text != source_.text;
    use(std::move(config), text);
    source_.problem.clear();
    on_last_good_.clear();
    failed_trial_.reset();
    if (is_other_text || trial_state_ != "running") follow_trial();
    return outcome;
}

void LiveConfig::use(config::Config config, const std::string& text) {
    source_.text = text;
    fallback_.reset();
    supervisor_.reconfigure(std::move(config));
    on_changed_();
    check_files();
}

/// No reload makes a config good while a trial runs, unless it is the last good one.
void LiveConfig::follow_trial() {
    const std::string& text = source_.text;
    if (trial_state_ == "running" && text != good_text_) {
        log::info("config: the changed file is on trial in place of the one before");
        trial_->text = text;
        trial_->started_at = loop_.now();
        trial_file_.save(text);
    } else if (trial_state_ == "running") {
        end_trial("none");
        keep_as_good();
    } else if (trial_ && trial_->text == text) {
        log::info("config: on trial until a share is accepted, for {} at most",
                  platform::duration_text(trial_->time));
        trial_->started_at = loop_.now();
        trial_state_ = "running";
        supervisor_.set_on_trial(true);
        trial_timer_.start(trial_->time);
    } else {
        keep_as_good();
    }
}

void LiveConfig::announce_trial(const std::string& text, Duration time, platform::StateFile::Saved on_noted) {
    if (trial_state_ == "running") throw config::Error("another config is still on trial");
    trial_ = {text, time, {}};
    trial_state_ = "none";
    failed_trial_.reset();
    trial_timer_.start(time_to_replace_the_file);
    source_.was_on_trial = true;
    trial_file_.save(text, std::move(on_noted));
}

void LiveConfig::share_accepted() {
    if (trial_state_ != "running" || !supervisor_.first_pools_pay(*trial_->started_at)) return;
    log::info("config: confirmed by an accepted share");
    end_trial("passed");
    keep_as_good();
}

void LiveConfig::end_trial(const char* state) {
    trial_.reset();
    trial_timer_.stop();
    trial_state_ = state;
    supervisor_.set_on_trial(false);
}

/// Whoever asked for the trial puts the old file back: a miner never writes its config.
void LiveConfig::trial_timed_out() {
    if (!trial_->started_at) return end_trial("none");
    failed_trial_ = {trial_->text, loop_.now() + time_to_replace_the_file};
    if (trial_->text == good_text_) failed_trial_.reset();
    set_problem(formatted("{}: no share was accepted at the first pool within {}", source_.path,
                          platform::duration_text(trial_->time)),
                "going back to the last good config");
    end_trial("failed");
    use(good_config_, good_text_);
}

void LiveConfig::use_last_good(const DeadEnd& dead_end) {
    if (fallback_) return;
    const std::vector<pool::Settings>& tried = supervisor_.config().pools;
    // An older wallet must not take over only because the cards have a fault.
    const auto is_untried = [&](const pool::Settings& pool) {
        return dead_end.is_of_cards
                   ? std::ranges::count(tried, pool.algorithm, &pool::Settings::algorithm) == 0
                   : std::ranges::count(tried, pool) == 0;
    };
    const auto may_serve = [&](const config::Config& good) {
        return std::ranges::any_of(good.pools, is_untried);
    };

    if (source_.problem.empty() && trial_state_ != "running")
        fallback_ = source_.fall_back(source_.path + ": " + dead_end.why, may_serve);
    if (!fallback_) throw std::runtime_error(dead_end.why);
    fallback_timer_.start({});
}

void LiveConfig::use_fallback() {
    if (!fallback_) return;
    set_problem(source_.problem, "MINING ON THE LAST GOOD CONFIG INSTEAD");
    use(*fallback_, source_.text);
    keep_as_good();
}

void LiveConfig::keep_as_good() {
    good_config_ = supervisor_.config();
    if (!trial_ && std::exchange(source_.was_on_trial, false)) trial_file_.save(std::nullopt);
    if (std::exchange(good_text_, source_.text) == source_.text) return;

    const std::string reduced = config::in_format_1(good_text_);
    good_file_.save(reduced);
    whole_good_file_.save(reduced != good_text_ ? std::optional(good_text_) : std::nullopt);
}

void LiveConfig::set_problem(const std::string& problem, const char* consequence) {
    source_.problem = problem;
    on_last_good_.set({.kind = "config",
                       .subject = "config",
                       .text = formatted("{}; {}", problem, consequence),
                       .level = log::Level::error,
                       .notice = "mining on the last good config: " + problem});
}

/// For faults that the owner can fix without a reload. It reads nothing while there is none.
void LiveConfig::check_files() {
    const std::vector<config::MissingFile>& files = supervisor_.config().missing_files;
    const auto missing = std::ranges::find_if_not(files, platform::is_readable, &config::MissingFile::path);
    if (missing != files.end()) {
        missing_file_.set({"config", "config", missing->problem + "; that pool cannot be used"});
    } else {
        missing_file_.clear();
    }

    if (refused_.is_set()) {
        try {
            if (config::read_text(source_.path) == source_.text) refused_.clear();
        } catch (const config::Error&) {
            // A file that cannot be read is not fixed.
        }
    }
    if (refused_.is_set() || missing_file_.is_set()) file_timer_.start(file_check_period);
}

}  // namespace adit::rig
