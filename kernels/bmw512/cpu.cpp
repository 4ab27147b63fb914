#include "bmw512/search.cuh"
#include "cpu_engine.hpp"

namespace adit::kernels {

[[maybe_unused]] static const bool bmw512_registered = register_engine<CpuEngine<Bmw512Search>>("bmw512");

}  // namespace adit::kernels
