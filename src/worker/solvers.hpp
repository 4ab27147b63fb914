#pragma once

#include "algo/algorithm.hpp"
#include "solver.hpp"

namespace adit::worker {

/// The tuned solver on a card, and else the plain one. Throws a permanent DeviceError if neither can do.
std::unique_ptr<kernels::Solver> choose_solver(const algo::Algorithm& algorithm, kernels::Backend backend,
                                               const kernels::ScannerOptions& options);

}  // namespace adit::worker
