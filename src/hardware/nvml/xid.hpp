#pragma once

#include "hardware/driver_event.hpp"

namespace adit::hardware::nvml {

/// With the recovery that NVIDIA names for it. There is none for an Xid that only follows another, or that is
/// unknown.
DriverEvent event_for_xid(int xid);

}  // namespace adit::hardware::nvml
