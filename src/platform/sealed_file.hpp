// Bytes that one process makes and others share: a file in memory, which is whole once it is sealed.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "platform/descriptor.hpp"

namespace adit::platform {

/// It starts empty. While it lives, other processes of this user reach it by its path.
class SealedFile {
public:
    SealedFile();

    const std::string& path() const { return path_; }
    bool is_sealed() const;

private:
    Descriptor descriptor_;
    std::string path_;
};

void fill_and_seal(const std::string& path, std::span<const uint8_t> bytes);

/// The bytes stay valid while the pointer lives. Null until the file is sealed.
using SharedBytes = std::shared_ptr<const std::span<const uint8_t>>;
SharedBytes map_if_sealed(const std::string& path);

}  // namespace adit::platform
