#pragma once

#include "hardware/driver.hpp"

namespace adit::hardware::nvml {

/// NVIDIA's cards, through libnvidia-ml.so.1 or the library that ADIT_NVML names.
std::shared_ptr<Driver> make_driver();

}  // namespace adit::hardware::nvml
