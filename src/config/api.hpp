#pragma once

#include "config/section.hpp"

namespace adit::config {

/// Sets the addresses in `config`, and adds to its warnings.
void read_api(const Section& file, const Flags& flags, Config& config);

}  // namespace adit::config
