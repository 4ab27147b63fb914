#include "rig/config_source.hpp"

#include <algorithm>

#include "config/format1.hpp"
#include "platform/log.hpp"
#include "platform/stored_file.hpp"

namespace adit::rig {

/// Empty if there is none.
std::string ConfigSource::stored_text(const char* name) {
    std::string stored;
    const std::string finding =
        platform::StoredFile(state_dir, name).load([&](const std::string& content) { stored = content; });
    if (!finding.empty()) state_findings.push_back(finding);
    return stored;
}

void ConfigSource::read_last_good() {
    const std::string reduced = stored_text(last_good_file);
    const std::string whole = stored_text(whole_last_good_file);
    // If the two disagree, 0.1.0 has kept a newer config since.
    if (!whole.empty() && (reduced.empty() || config::in_format_1(whole) == reduced))
        last_good.push_back(whole);
    if (!reduced.empty()) last_good.push_back(reduced);
}

config::Config ConfigSource::load() {
    if (path.empty()) return config::from_flags(flags);
    read_last_good();
    const std::string on_trial = stored_text(on_trial_file);
    was_on_trial = !on_trial.empty();

    try {
        text = config::read_text(path);
        config::Config config = config::parse_despite_missing_files(text, path, flags);
        if (std::ranges::count(last_good, text) > 0) return config;
        if (config.missing_files.size() == config.pools.size())
            throw config::Error(config.missing_files.front().problem);
        if (last_good.empty() || text != on_trial) return config;
        throw config::Error(path + ": it was on trial, and no share confirmed it");
    } catch (const config::Error& error) {
        if (auto good = fall_back(error.what(), [](const config::Config& /*config*/) { return true; }))
            return *good;
        for (const std::string& finding : state_findings) log::warning("{}", finding);
        if (last_good.empty()) throw;
        throw config::Error(error.what() + std::string("; the last good config no longer works either"));
    }
}

std::optional<config::Config> ConfigSource::fall_back(
    const std::string& why, const std::function<bool(const config::Config&)>& serves) {
    for (const std::string& good : last_good) {
        try {
            config::Config config = config::parse_despite_missing_files(good, path, flags);
            if (!serves(config)) continue;
            text = good;
            problem = why;
            return config;
        } catch (const config::Error&) {
            continue;  // the whole one may be from a later adit
        }
    }
    return std::nullopt;
}

}  // namespace adit::rig
