// The log goes to standard error through a thread of its own, so that a reader who stops reading cannot stop
// the miner. Lines carry a time on a terminal or in a file, and a priority in the journal.
#pragma once

#include <string_view>

#include "platform/format.hpp"

namespace adit::log {

/// The numbers are syslog's.
enum class Level { error = 3, warning = 4, info = 6 };

/// One line. It is made printable, and dropped if too much is waiting to be written.
void write(Level level, std::string_view text);

/// Text that must not be cut, in as many numbered lines as it takes.
void write_whole(std::string_view label, std::string_view text);

/// Waits up to a quarter of a second for what has been logged to be written.
void flush();

template <class... Arguments>
void info(fmt::format_string<const Arguments&...> format, const Arguments&... arguments) {
    write(Level::info, formatted(format, arguments...));
}

template <class... Arguments>
void warning(fmt::format_string<const Arguments&...> format, const Arguments&... arguments) {
    write(Level::warning, formatted(format, arguments...));
}

template <class... Arguments>
void error(fmt::format_string<const Arguments&...> format, const Arguments&... arguments) {
    write(Level::error, formatted(format, arguments...));
}

/// From here on, lines go to this file too, which is a `platform::LogFile` of 5 MB. Call it once. Throws
/// std::runtime_error.
void copy_to_file(const std::string& path);

/// From here on, lines start with the time. Commands that end at once do without.
void show_times();

}  // namespace adit::log
