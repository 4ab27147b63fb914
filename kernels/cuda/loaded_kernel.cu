// The runtime has such calls only from CUDA 12.8 on, so these are the driver's. It is not linked, or adit
// would not start without it.
#include <dlfcn.h>

#include "cuda/loaded_kernel.cuh"

#define ADIT_DRIVER(name) reinterpret_cast<decltype(&name)>(driver_function(#name))

namespace adit::kernels {
namespace {

/// The runtime has loaded the driver by now.
void* driver_function(const char* name) {
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    void* function = dlsym(driver, name);
    if (function == nullptr) throw DeviceError(std::string("the driver lacks ") + name, true);
    return function;
}

/// The driver's errors have the runtime's numbers.
void check(CUresult result, const char* doing) {
    kernels::check(static_cast<cudaError_t>(result), doing);
}

}  // namespace

LoadedKernel::LoadedKernel(std::span<const uint8_t> code, const char* name, int threads, size_t shared_bytes)
    : threads_(threads), shared_bytes_(shared_bytes) {
    CUmodule module = nullptr;
    check(ADIT_DRIVER(cuModuleLoadData)(&module, code.data()), "load a program");
    module_.reset(module);
    check(ADIT_DRIVER(cuModuleGetFunction)(&function_, module, name), "load a program");
    check(ADIT_DRIVER(cuFuncSetAttribute)(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                          shared_bytes),
          "load a program");
}

uint32_t LoadedKernel::resident_blocks() const {
    int per_multiprocessor = 0;
    check(ADIT_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&per_multiprocessor, function_, threads_,
                                                                   shared_bytes_),
          "size a launch");
    return per_multiprocessor * device_attribute(cudaDevAttrMultiProcessorCount);
}

void LoadedKernel::operator()(cudaStream_t stream, uint32_t blocks, void* argument) const {
    check(ADIT_DRIVER(cuLaunchKernel)(function_, blocks, 1, 1, threads_, 1, 1, shared_bytes_, stream,
                                      &argument, nullptr),
          "launch a kernel");
}

void LoadedKernel::unload(CUmodule module) {
    ADIT_DRIVER(cuModuleUnload)(module);
}

}  // namespace adit::kernels
