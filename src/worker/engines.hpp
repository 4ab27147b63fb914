#pragma once

#include "algo/algorithm.hpp"

namespace adit::worker {

/// The backend's own engine for the algorithm. Where there is none, the plain reference serves the CPU
/// backend and the test sizes. Throws a permanent DeviceError if neither can do.
std::unique_ptr<kernels::Engine> choose_engine(const algo::Algorithm& algorithm, std::string_view backend,
                                               const kernels::EngineOptions& options);

}  // namespace adit::worker
