#include "platform/sealed_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <filesystem>
#include <system_error>

namespace adit::platform {
namespace {

constexpr int all_seals = F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW;

bool has_seals(const Descriptor& file) {
    return (fcntl(file.get(), F_GET_SEALS) & all_seals) == all_seals;
}

void expect_shared(bool success, const char* doing) {
    if (!success)
        throw std::system_error(errno, std::generic_category(),
                                std::string("cannot ") + doing + " shared memory");
}

}  // namespace

SealedFile::SealedFile() : descriptor_(memfd_create("adit", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
    expect_shared(descriptor_.get() >= 0, "make");
    path_ = std::filesystem::canonical("/proc/self/fd") / std::to_string(descriptor_.get());
}

bool SealedFile::is_sealed() const {
    return has_seals(descriptor_);
}

void fill_and_seal(const std::string& path, std::span<const uint8_t> bytes) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    // Only a file in memory has seals, so no other is written to.
    expect_shared(file.get() >= 0 && fcntl(file.get(), F_GET_SEALS) >= 0 &&
                      write_all(file.get(), {reinterpret_cast<const char*>(bytes.data()), bytes.size()}) &&
                      fcntl(file.get(), F_ADD_SEALS, all_seals) == 0,
                  "fill");
}

SharedBytes map_if_sealed(const std::string& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    expect_shared(file.get() >= 0, "open");
    if (!has_seals(file)) return nullptr;

    const auto size = static_cast<size_t>(lseek(file.get(), 0, SEEK_END));
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file.get(), 0);
    expect_shared(start != MAP_FAILED, "map");
    return {new std::span(static_cast<const uint8_t*>(start), size), [start, size](const auto* bytes) {
                munmap(start, size);
                delete bytes;
            }};
}

}  // namespace adit::platform
