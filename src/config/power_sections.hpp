#pragma once

#include "config/section.hpp"

namespace adit::config {

/// Sets the cap and the schedule in `config`.
void read_power_sections(const Section& file, Config& config);

/// As the file would have them, such as "mon, tue" and "07:30".
std::string days_text(std::bitset<7> days);
std::string minute_text(int minute);

}  // namespace adit::config
