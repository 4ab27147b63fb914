#pragma once

#include "hardware/nvml/device.hpp"

namespace adit::hardware::nvml {

/// Keeps the card open, and listens for its Xids. Throws std::runtime_error.
std::unique_ptr<Sensor> open_sensor(const std::string& pci);

}  // namespace adit::hardware::nvml
