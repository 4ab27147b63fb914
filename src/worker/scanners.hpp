#pragma once

#include "pow/algorithm.hpp"
#include "scanner.hpp"

namespace adit::worker {

/// On the CPU backend, KawPow and Etchash are scanned by their references, and keep no dataset.
std::unique_ptr<kernels::Scanner> choose_scanner(const pow::Algorithm& algorithm, kernels::Backend backend,
                                                 const kernels::ScannerOptions& options);

}  // namespace adit::worker
