#pragma once

#include <string>

namespace adit::config {

/// A config as 0.1.0 can read it, since a stick may roll back to that: without what came later. It is
/// the same text if it has nothing of the kind.
std::string in_format_1(const std::string& text);

}  // namespace adit::config
