#pragma once

#include <span>

#include "config/config.hpp"

namespace adit::cli {

/// Overwrites the passwords and keys among the arguments, which any user can read with `ps`.
void hide_secrets(std::span<char*> arguments, const config::Flags& flags);

}  // namespace adit::cli
