#include "bmw512/search.cuh"
#include "cuda/direct_engine.cuh"

namespace adit::kernels {

[[maybe_unused]] static const bool registered = register_engine<DirectEngine<Bmw512Search, 256, 1>>("bmw512");

}  // namespace adit::kernels
