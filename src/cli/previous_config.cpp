#include "cli/previous_config.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>

#include "config/config.hpp"
#include "platform/descriptor.hpp"
#include "platform/files.hpp"

namespace adit::cli {

PreviousConfig::PreviousConfig(const std::string& config_path)
    : config_path_(config_path), path_(config_path + ".previous"), aside_path_(config_path + ".replaced") {}

std::optional<std::string> PreviousConfig::text() const {
    struct stat copy {};
    struct stat config {};
    if (lstat(path_.c_str(), &copy) != 0) return std::nullopt;
    // In a folder that others can write, one of them may have put it there.
    const bool is_owners = stat(config_path_.c_str(), &config) == 0 && copy.st_uid == config.st_uid;
    if (!S_ISREG(copy.st_mode) || !(is_owners || copy.st_uid == geteuid()))
        throw std::runtime_error(path_ + " is no file of the config's owner; read it, and use 'adit apply'");
    return config::read_text(path_);
}

void PreviousConfig::set_aside(const std::string& text) const {
    // A new file is for its owner alone, so the secrets are never open to more users than the config is.
    std::filesystem::remove(aside_path_);
    platform::replace_file(aside_path_, text);
    struct stat config {};
    const platform::Descriptor file(open(aside_path_.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
    if (stat(config_path_.c_str(), &config) != 0 || fchown(file.get(), config.st_uid, config.st_gid) != 0 ||
        fchmod(file.get(), config.st_mode & 0777) != 0 || fsync(file.get()) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot keep a copy of " + config_path_);
}

void PreviousConfig::settle() const {
    if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(aside_path_))) return;
    if (std::filesystem::exists(config_path_) &&
        config::read_text(config_path_) == config::read_text(aside_path_)) {
        std::filesystem::remove(aside_path_);
    } else {
        std::filesystem::rename(aside_path_, path_);
    }
    // Else a power cut could bring back what a failed change had set aside.
    const std::string folder = std::filesystem::path(path_).parent_path();
    fsync(platform::Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
}

}  // namespace adit::cli
