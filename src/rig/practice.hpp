#pragma once

#include "pow/algorithm.hpp"
#include "rig/work_source.hpp"

namespace adit::rig {

/// A random header that no pool has asked for, with many results for the reference to check. Only KawPow and
/// Etchash have a use for the height.
Task practice_task(const pow::Algorithm& algorithm, uint32_t height);

}  // namespace adit::rig
