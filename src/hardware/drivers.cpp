#include <cstdlib>

#include "hardware/nvml/driver.hpp"

namespace adit::hardware {

Drivers all_drivers() {
    // With a stand-in for NVML, CPU workers stand for the helper's cards, so it must show no real one.
    if (std::getenv("ADIT_NVML") != nullptr) return {nvml::make_driver()};

    Drivers drivers;
    drivers.push_back(nvml::make_driver());
    return drivers;
}

}  // namespace adit::hardware
