#include "bmw512/search.cuh"
#include "cuda/direct_scanner.cuh"

namespace adit::kernels {

[[maybe_unused]] static const bool registered =
    register_scanner<DirectScanner<Bmw512Search, 256, 1>>("bmw512");

}  // namespace adit::kernels
