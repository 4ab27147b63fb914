#pragma once

#include "algo/algorithm.hpp"
#include "rig/work/work_source.hpp"

namespace adit::rig {

/// A random input that no pool has asked for, with many results for the reference to check.
Task benchmark_task(const algo::Algorithm& algorithm, uint32_t height);

}  // namespace adit::rig
