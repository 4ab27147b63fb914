#include <cmath>

#include "cli/commands.hpp"
#include "worker/process.hpp"

namespace adit::cli {

int worker(const Options& options) {
    if (options.list_cards) return worker::report_cards();
    const rig::LaunchOverrides& overrides = options.device.overrides;
    kernels::ScannerOptions scanner;
    if (overrides.shared_kb > 0) scanner.shared_bytes = overrides.shared_kb * 1024;
    std::optional<uint32_t> batch;
    if (overrides.intensity(0) > 0) batch = std::llround(std::exp2(overrides.intensity(0)));
    return worker::serve(
        options.device.backend == config::Backend::cpu ? kernels::Backend::cpu : kernels::Backend::cuda,
        scanner, batch);
}

}  // namespace adit::cli
