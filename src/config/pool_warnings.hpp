// These add to the config's warnings. `section` is the pool's, or null if -o has made the pool.
#pragma once

#include "config/section.hpp"

namespace adit::config {

void warn_of_keys_without_effect(const pool::Settings& pool, const Section& section, Config& config);

void warn_of_placeholder(const pool::Settings& pool, const Section* section, const Flags& flags,
                         Config& config);

/// Clears the dialect of a pool whose algorithm has only one.
void drop_needless_dialect(pool::Settings& pool, const Section* section, Config& config);

}  // namespace adit::config
