#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "platform/descriptor.hpp"
#include "platform/text.hpp"

namespace adit::platform {

std::string read_file(const std::string& path, size_t limit) {
    std::ifstream file(path, std::ios::binary);
    std::string text;
    for (std::array<char, 4096> piece; file && text.size() < limit;) {
        file.read(piece.data(), static_cast<std::streamsize>(std::min(piece.size(), limit - text.size())));
        text.append(piece.data(), static_cast<size_t>(file.gcount()));
    }
    if (!file.is_open() || file.bad())
        throw std::system_error(errno, std::generic_category(), path + ": cannot read it");
    return text;
}

void replace_file(const std::string& path, std::string_view text) {
    const std::filesystem::path target = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
    // One fixed name, so that power cuts cannot pile up drafts.
    const std::string draft = target.parent_path() / ("." + target.filename().string() + ".new");
    unlink(draft.c_str());
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    const auto copy_rights = [&] {
        struct stat old {};
        return stat(target.c_str(), &old) != 0 || (fchown(file.get(), old.st_uid, old.st_gid) == 0 &&
                                                   fchmod(file.get(), old.st_mode & 0777) == 0);
    };
    if (file.get() < 0 || !copy_rights() || !write_all(file.get(), text) || fsync(file.get()) != 0 ||
        rename(draft.c_str(), target.c_str()) != 0) {
        const int cause = errno;
        unlink(draft.c_str());
        throw std::system_error(cause, std::generic_category(), path + ": cannot write it");
    }
    fsync(Descriptor(open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
}

bool is_readable(const std::string& path) {
    std::error_code ignored;
    return access(path.c_str(), R_OK) == 0 && !std::filesystem::is_directory(path, ignored);
}

std::string boot_id() {
    try {
        return trimmed(read_file("/proc/sys/kernel/random/boot_id", 64));
    } catch (const std::system_error&) {
        return "";
    }
}

}  // namespace adit::platform
