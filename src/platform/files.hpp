// Small files, read and written whole. These block, and throw std::system_error.
#pragma once

#include <string>
#include <string_view>

namespace adit::platform {

/// No more than `limit` bytes of it.
std::string read_file(const std::string& path, size_t limit);

/// After a failure or a power cut, the file holds the old text or the new. It keeps its owner and mode, and a
/// link to it stays a link. A new file is for its owner alone.
void replace_file(const std::string& path, std::string_view text);

/// Whether it is a file that this process may read. It throws nothing.
bool is_readable(const std::string& path);

/// The kernel's name for this boot. Empty where it reports none, and it throws nothing.
std::string boot_id();

}  // namespace adit::platform
