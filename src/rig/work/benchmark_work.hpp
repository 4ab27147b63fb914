#pragma once

#include "algo/algorithm.hpp"
#include "rig/work/work_source.hpp"

namespace adit::rig {

/// A random header that no pool has asked for, with many results for the reference to check. Only KawPow and
/// Etchash have a use for the height.
Task benchmark_task(const algo::Algorithm& algorithm, uint32_t height);

}  // namespace adit::rig
