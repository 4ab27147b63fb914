#pragma once

#include "hardware/nvml/device.hpp"

namespace adit::hardware::nvml {

/// As `Driver::change`.
ChangeResult change_setting(const std::string& pci, Setting setting, std::optional<double> value);

}  // namespace adit::hardware::nvml
