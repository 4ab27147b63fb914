#include "cuda/direct_engine.cuh"
#include "sha256d/search.cuh"

namespace adit::kernels {

[[maybe_unused]] static const bool registered =
    register_engine<DirectEngine<Sha256dSearch, 256, 2>>("sha256d");

}  // namespace adit::kernels
