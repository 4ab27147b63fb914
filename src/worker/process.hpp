// The worker's side of `adit worker`: commands on standard input, reports on standard output.
#pragma once

#include <optional>

#include "pow/dag/epoch.hpp"
#include "scanner.hpp"

namespace adit::worker {

/// Searches on the only card that it can see, or on the CPU, until its input closes. Returns the exit status.
int serve(kernels::Backend backend, const kernels::ScannerOptions& options,
          std::optional<uint32_t> fixed_batch);

/// Reports the cards and ends. The supervisor has this done for it, since any CUDA call can hang.
int report_cards();

/// Fills a sealed file with the light cache for a height or, given an architecture, with KawPow's program.
int make_supply(const pow::dag::Rule& rule, uint32_t height, int architecture, const std::string& path);

}  // namespace adit::worker
