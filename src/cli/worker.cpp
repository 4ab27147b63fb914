#include <cmath>

#include "cli/commands.hpp"
#include "worker/process.hpp"

namespace adit::cli {

int worker(const Options& options) {
    const backend::Backend* backend = backend::find(options.device.backend.value_or(""));
    if (backend == nullptr) throw config::Error("--backend: must be one of " + backend::names());
    if (options.list_cards) return worker::report_cards(*backend);

    const rig::LaunchOverrides& overrides = options.device.overrides;
    kernels::EngineOptions engine;
    if (overrides.shared_kb > 0) engine.shared_bytes = overrides.shared_kb * 1024;
    std::optional<uint32_t> batch;
    if (overrides.intensity(0) > 0) batch = std::llround(std::exp2(overrides.intensity(0)));
    return worker::serve(*backend, options.uuid, engine, batch);
}

}  // namespace adit::cli
