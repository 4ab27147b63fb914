#pragma once

#include "cli/commands.hpp"
#include "cli/previous_config.hpp"
#include "platform/descriptor.hpp"

namespace adit::cli {

/// One change of a config file, as `apply`, `edit` and `rollback` make it. No other can begin in that folder
/// meanwhile.
class ConfigChange {
public:
    explicit ConfigChange(const Options& options);

    const std::string& path() const { return path_; }
    bool has_miner() const { return has_miner_; }

    /// Empty if there is no file yet.
    std::string old_text() const { return old_text_.value_or(""); }

    PreviousConfig previous() const;

    /// Throws config::Error. A miner that uses the file is the judge, as it knows its cards and its flags.
    void check(const std::string& text) const;

    /// For a text that has passed `check`.
    void show_dropped_settings(const std::string& text) const;

    /// Replaces the file and reloads it, and puts the old one back if that fails or is not confirmed; else
    /// the old one becomes the previous one. This goes on in a session of its own, so a terminal that hangs
    /// up cannot leave it half done. Returns the exit status.
    int make(const std::string& text) const;

private:
    std::optional<std::string> text_on_disk() const;
    void replace_and_reload(const std::string& text) const;
    void await_share(const std::string& text) const;
    void put_back(const std::string& text) const;

    std::string socket_;
    double confirm_s_;
    std::string path_;
    bool has_miner_ = false;
    std::vector<config::CardIdentity> cards_;  ///< The miner's.
    platform::Descriptor lock_;
    std::optional<std::string> old_text_;
};

/// To standard output. The terminal may be gone, and that is no reason to undo anything.
void announce(const std::string& line);

}  // namespace adit::cli
