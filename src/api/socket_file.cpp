#include "api/socket_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "platform/format.hpp"

namespace adit::api {
namespace {

namespace fs = std::filesystem;

constexpr const char* system_socket = "/run/adit/adit.sock";

std::optional<std::string> session_socket() {
    const char* folder = std::getenv("XDG_RUNTIME_DIR");
    if (folder == nullptr || *folder == '\0') return std::nullopt;
    return fs::path(folder) / "adit" / "adit.sock";
}

fs::path tmp_socket() {
    return formatted("/tmp/adit-{}/adit.sock", geteuid());
}

/// Anyone can make a folder of that name first.
bool is_private_folder(const fs::path& path) {
    struct stat folder {};
    return lstat(path.c_str(), &folder) == 0 && S_ISDIR(folder.st_mode) && folder.st_uid == geteuid() &&
           (folder.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

void make_folder_of(const fs::path& socket) {
    const fs::path folder = socket.parent_path();
    std::error_code error;
    if (socket == tmp_socket()) {
        mkdir(folder.c_str(), S_IRWXU);
        if (!is_private_folder(folder)) error = std::make_error_code(std::errc::permission_denied);
    } else if (!folder.empty()) {
        fs::create_directories(folder, error);
    }
    if (error) throw std::system_error(error, "cannot make the folder of " + socket.string());
}

bool has_listener(const std::string& path) {
    return access(path.c_str(), F_OK) == 0 && !platform::is_abandoned_socket(path);
}

}  // namespace

std::vector<std::string> default_sockets_to_serve() {
    return {session_socket().value_or(system_socket), tmp_socket()};
}

std::string default_socket_to_ask() {
    const auto own = session_socket();
    if (own && has_listener(*own)) return *own;
    // As under sudo, where the service is meant.
    if (!own && geteuid() == 0 && has_listener(system_socket)) return system_socket;
    if (is_private_folder(tmp_socket().parent_path()) && has_listener(tmp_socket())) return tmp_socket();
    return own && access(fs::path(system_socket).parent_path().c_str(), F_OK) != 0 ? *own : system_socket;
}

std::optional<int64_t> last_sign_of_life(const std::vector<std::string>& sockets) {
    std::optional<int64_t> last;
    for (const std::string& path : sockets) {
        struct stat file {};
        if (platform::is_abandoned_socket(path) && stat(path.c_str(), &file) == 0 && file.st_uid == geteuid())
            last = std::max<int64_t>(last.value_or(0), file.st_mtime);
    }
    return last;
}

SocketFile::SocketFile(platform::Loop& loop, std::string path,
                       std::function<void(platform::Descriptor)> on_connection)
    : loop_(loop), path_(std::move(path)), on_connection_(std::move(on_connection)) {}

SocketFile::~SocketFile() {
    if (is_own()) unlink(path_.c_str());
}

bool SocketFile::is_own() const {
    struct stat file {};
    return listener_ && stat(path_.c_str(), &file) == 0 && file.st_ino == inode_;
}

std::optional<std::string> SocketFile::keep() {
    if (is_own()) {
        utimensat(AT_FDCWD, path_.c_str(), nullptr, 0);
        return std::nullopt;
    }
    try {
        make_folder_of(path_);
        listener_.emplace(loop_, platform::listen_on_path(path_), on_connection_);
    } catch (const std::system_error& error) {
        return error.what();
    }
    struct stat file {};
    stat(path_.c_str(), &file);
    inode_ = file.st_ino;
    return std::nullopt;
}

}  // namespace adit::api
