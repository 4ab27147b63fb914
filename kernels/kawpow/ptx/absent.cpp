// Takes the place of compiler.cu in a build without NVIDIA's static PTX compiler.
#include "engine.hpp"
#include "kawpow/program.hpp"

namespace adit::kernels::kawpow {

std::vector<uint8_t> compile(const Flavor& /*flavor*/, uint32_t /*number*/, int /*architecture*/) {
    throw DeviceError(
        "KawPow needs NVIDIA's static PTX compiler, and this build has none; install the whole CUDA toolkit "
        "or micromamba, and run 'make demo'",
        true);
}

}  // namespace adit::kernels::kawpow
