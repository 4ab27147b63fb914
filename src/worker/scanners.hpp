#pragma once

#include "algo/algorithm.hpp"
#include "scanner.hpp"

namespace adit::worker {

/// On the CPU backend, KawPow and Etchash are scanned by their references, and keep no dataset.
std::unique_ptr<kernels::Scanner> choose_scanner(const algo::Algorithm& algorithm, kernels::Backend backend,
                                                 const kernels::ScannerOptions& options);

}  // namespace adit::worker
