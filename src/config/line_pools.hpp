#pragma once

#include "config/command_line.hpp"
#include "config/line_flags.hpp"

namespace adit::config {

/// Gives each pool of the line a whole URL and its login. On a line with no pool, the flags are for the
/// file's.
void translate_pools(const LineFlags& flags, TranslatedLine& line);

/// Without Rigel's [1], which says that a value is for the first of several algorithms.
std::string without_first_index(const std::string& value);

}  // namespace adit::config
