// The pieces of a config that `adit import` prints. Each is empty where there is nothing to say.
#pragma once

#include "config/config.hpp"

namespace adit::config {

std::string toml_line(std::string_view key, const std::optional<std::string>& text);
std::string toml_line(std::string_view key, std::optional<double> number);
std::string toml_section(std::string_view heading, const std::string& lines);

/// With the keys that flags can set.
std::string network_section(const Flags& flags, const std::optional<std::string>& proxy);
std::string gpu_sections(const std::vector<GpuEntry>& entries);
std::string api_section(const Flags& flags);

}  // namespace adit::config
