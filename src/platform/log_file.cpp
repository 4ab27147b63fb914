#include "platform/log_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <system_error>

namespace adit::platform {

LogFile::LogFile(const std::string& path, size_t max_bytes) : path_(path), max_bytes_(max_bytes) {
    open_file();
}

void LogFile::open_file() {
    // Without O_NONBLOCK, a pipe would wait for its reader.
    Descriptor file(open(path_.c_str(),
                         O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
                         S_IRUSR | S_IWUSR));
    if (file.get() < 0 && errno != ELOOP && errno != ENXIO)
        throw std::system_error(errno, std::generic_category(), "cannot open " + path_);
    struct stat facts {};
    if (fstat(file.get(), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_nlink > 1)
        throw std::runtime_error(path_ + " is a link, a device or a pipe; name a plain file");
    file_ = std::move(file);
}

void LogFile::append(std::string_view lines) {
    // Another program may have cut it short, moved it or removed it.
    struct stat held {};
    struct stat named {};
    if (fstat(file_.get(), &held) != 0 || lstat(path_.c_str(), &named) != 0 || named.st_ino != held.st_ino) {
        open_file();
        fstat(file_.get(), &held);
    }
    if (held.st_size > 0 && static_cast<size_t>(held.st_size) + lines.size() > max_bytes_) {
        if (std::rename(path_.c_str(), (path_ + ".1").c_str()) != 0)
            throw std::system_error(errno, std::generic_category(),
                                    path_ + " is full, and cannot be renamed");
        open_file();
    }
    if (!write_all(file_.get(), lines))
        throw std::system_error(errno, std::generic_category(), "cannot write to " + path_);
}

}  // namespace adit::platform
