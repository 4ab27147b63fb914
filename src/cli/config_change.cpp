#include "cli/config_change.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <filesystem>
#include <thread>

#include "api/status_json.hpp"
#include "cli/remote.hpp"
#include "config/dropped_settings.hpp"
#include "platform/files.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::cli {
namespace {

constexpr Duration trial_poll_period = std::chrono::milliseconds(200);

rig::Snapshot miners_status(const std::string& socket) {
    return api::parse_status(api::ask(socket, {api::Request::Command::status}));
}

bool is_own_file(const std::string& path) {
    struct stat file {};
    return stat(path.c_str(), &file) == 0 && file.st_uid == geteuid();
}

std::filesystem::path real_path(const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

int in_own_session(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (child == 0) {
        setsid();
        try {
            work();
            _exit(0);
        } catch (const std::exception& error) {
            print_status(std::string("error: ") + error.what());
            _exit(dynamic_cast<const config::Error*>(&error) != nullptr ? 2 : 1);
        }
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

}  // namespace

void announce(const std::string& line) {
    platform::write_all(STDOUT_FILENO, platform::printable(line, 1000) + '\n');
}

ConfigChange::ConfigChange(const Options& options)
    : socket_(socket_to_ask(options)), confirm_s_(options.confirm_s), path_(options.config_path) {
    std::string miners_path;
    try {
        const rig::Snapshot status = miners_status(socket_);
        miners_path = status.config.path;
        for (const auto& card : status.devices)
            cards_.push_back({.index = card.index, .pci = card.pci, .uuid = card.uuid, .name = card.name});
    } catch (const api::NoMiner&) {
        miners_path.clear();
    }
    // Root does not let another user's miner say which file it is to write.
    if (path_.empty())
        path_ = !miners_path.empty() && is_own_file(socket_) ? miners_path : config::default_path;
    has_miner_ = !miners_path.empty() && real_path(miners_path) == real_path(path_);
    if (!has_miner_ && !miners_path.empty() && options.config_path.empty())
        throw config::Error(
            formatted("the miner reads {}, not {}; name the file with -c", miners_path, path_));
    if (!has_miner_) cards_.clear();
    if (!has_miner_ && confirm_s_ > 0)
        throw std::runtime_error("--confirm needs a running miner that reads " + path_);

    const std::string folder = real_path(path_).parent_path();
    lock_ = platform::Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (lock_.get() < 0 || access(folder.c_str(), W_OK) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot write in " + folder);
    if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0)
        throw std::runtime_error("another edit of " + path_ + " is under way, or waits for its share");
    old_text_ = text_on_disk();
    if (old_text().size() > config::max_file_bytes)
        throw std::runtime_error(path_ + " is too large to be a config; move it away first");
    previous().settle();
}

PreviousConfig ConfigChange::previous() const {
    return PreviousConfig(real_path(path_));
}

std::optional<std::string> ConfigChange::text_on_disk() const {
    return std::filesystem::exists(path_) ? std::optional(config::read_text(path_)) : std::nullopt;
}

void ConfigChange::check(const std::string& text) const {
    if (has_miner_) {
        command_miner(socket_, {api::Request::Command::check, text});
        return;
    }
    for (const std::string& warning : config::parse(text, path_).warnings)
        print_status("warning: " + warning);
}

void ConfigChange::show_dropped_settings(const std::string& text) const {
    try {
        for (const std::string& settings : config::dropped_settings(
                 config::top_of_config(old_text(), path_), config::top_of_config(text, path_), cards_))
            announce(path_ + ": drops " + settings);
    } catch (const config::Error& error) {
        print_status(formatted(
            "warning: cannot tell which card settings this drops, as the old config has a fault: {}",
            error.what()));
    }
}

int ConfigChange::make(const std::string& text) const {
    return in_own_session([&] {
        try {
            replace_and_reload(text);
        } catch (const std::exception&) {
            previous().settle();
            throw;
        }
        previous().settle();
    });
}

void ConfigChange::replace_and_reload(const std::string& text) const {
    if (text_on_disk() != old_text_)
        throw std::runtime_error(path_ + " has been changed meanwhile, and is left as it is");
    if (old_text_ && old_text_ != text) previous().set_aside(*old_text_);
    if (confirm_s_ > 0) command_miner(socket_, {api::Request::Command::trial, text, confirm_s_});
    platform::replace_file(path_, text);
    if (!has_miner_) return announce(path_ + ": saved; no running miner reads it");
    try {
        announce(path_ + ": " +
                 api::successful_answer(api::ask(socket_, {api::Request::Command::reload})).text);
        if (confirm_s_ > 0) await_share(text);
    } catch (const std::exception&) {
        put_back(text);
        throw;
    }
}

void ConfigChange::await_share(const std::string& text) const {
    announce(formatted("waiting up to {} for an accepted share",
                       platform::duration_text(from_seconds(confirm_s_))));
    std::string trial;
    while ((trial = miners_status(socket_).config.trial) == "running")
        std::this_thread::sleep_for(trial_poll_period);
    if (trial == "failed") throw std::runtime_error("no share was accepted in that time at the first pool");
    if (trial != "passed") throw std::runtime_error("the trial was cut short by a restart or another reload");
    if (text_on_disk() != text)
        throw std::runtime_error(path_ + " has been changed during the trial, and is left as it is");
    announce("a share was accepted; the new config stands");
}

void ConfigChange::put_back(const std::string& text) const {
    if (text_on_disk() != text) return;
    if (old_text_) {
        platform::replace_file(path_, *old_text_);
    } else {
        std::filesystem::remove(path_);
    }
    try {
        api::successful_answer(api::ask(socket_, {api::Request::Command::reload}));
        print_status(path_ + ": the old config is back");
    } catch (const std::exception& error) {
        print_status(formatted("{}: the old file is back, but was not reloaded: {}", path_, error.what()));
    }
}

}  // namespace adit::cli
