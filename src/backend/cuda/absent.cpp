// Takes the place of backend.cu in a build without a CUDA compiler.
#include "backend/backend.hpp"

namespace adit::backend {
namespace {

class AbsentCuda final : public Backend {
public:
    std::string_view name() const override { return "cuda"; }
    std::string build() const override { return "no CUDA"; }

    std::vector<DeviceInfo> list() const override {
        throw kernels::DeviceError(
            "this build has no CUDA backend; put nvcc or micromamba on the PATH and run 'make demo'", true);
    }
};

}  // namespace

const Backend& cuda_backend() {
    static const AbsentCuda backend;
    return backend;
}

}  // namespace adit::backend
