#pragma once

#include "config/section.hpp"

namespace adit::config {

/// Sets the addresses in `config`, and adds to its warnings.
void read_api(const Section& file, const Flags& flags, Config& config);

/// [IP:]PORT, or an address alone, as IP:PORT. Empty for port 0, which means nowhere. Throws
/// std::invalid_argument.
std::string parse_listen_flag(const std::string& value, const char* usual_port);

}  // namespace adit::config
