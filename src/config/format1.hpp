#pragma once

#include <string>

namespace adit::config {

/// A config as 0.1.0 can read it, since a stick may roll back to that: without what came later. It is
/// the same text if it has nothing of the kind.
std::string in_format_1(const std::string& text);

/// Whether this is the name or an alias, in any letter case, of an algorithm that 0.1.0 lacks.
bool is_later_algorithm(std::string_view name);

}  // namespace adit::config
