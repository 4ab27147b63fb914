#include "cpu_engine.hpp"
#include "sha256d/search.cuh"

namespace adit::kernels {

[[maybe_unused]] static const bool registered = register_engine<CpuEngine<Sha256dSearch>>("sha256d");

}  // namespace adit::kernels
