#include "cuda/runtime.cuh"

#include "cuda/advice.hpp"

namespace adit::kernels {

void check(cudaError_t error, const char* doing) {
    switch (error) {
        case cudaSuccess: return;
        case cudaErrorNoDevice: throw DeviceError(no_card_advice(), true);
        case cudaErrorInsufficientDriver:
        case cudaErrorStubLibrary: {
            int driver_version = 0;
            cudaDriverGetVersion(&driver_version);
            throw DeviceError(old_driver_advice(driver_version, CUDART_VERSION), true);
        }
        case cudaErrorSystemDriverMismatch:
        case cudaErrorCompatNotSupportedOnDevice: throw DeviceError(driver_mismatch_advice(), true);
        case cudaErrorNoKernelImageForDevice:
        case cudaErrorUnsupportedPtxVersion:
        case cudaErrorJitCompilerNotFound:
        case cudaErrorJitCompilationDisabled:
            throw DeviceError(no_code_advice(10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
                                             device_attribute(cudaDevAttrComputeCapabilityMinor)),
                              true);
        default:
            throw DeviceError(std::string("failed to ") + doing + ": " + cudaGetErrorString(error) +
                                  " (CUDA error " + std::to_string(error) + ")",
                              false);
    }
}

int device_attribute(cudaDeviceAttr attribute) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, attribute, 0), "ask about the card");
    return value;
}

size_t free_card_memory() {
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "ask about the card's memory");
    return free;
}

DeviceMemory<std::byte> allocate_or_refuse(size_t bytes, const std::string& user) {
    constexpr size_t mb = size_t{1} << 20;
    const size_t free = free_card_memory();
    std::byte* d_memory = nullptr;
    const cudaError_t error = bytes > free ? cudaErrorMemoryAllocation : cudaMalloc(&d_memory, bytes);
    if (error == cudaErrorMemoryAllocation) {
        cudaGetLastError();  // or the next launch would report it
        throw DeviceError(user + " needs " + std::to_string((bytes + mb - 1) / mb) +
                              " MB of card memory, and " + std::to_string(free / mb) + " MB is free",
                          true);
    }
    check(error, "allocate card memory");
    return DeviceMemory<std::byte>(d_memory);
}

Stream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    return Stream(stream);
}

Stream make_urgent_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1), "create a stream");
    return Stream(stream);
}

Event make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
    return Event(event);
}

bool has_happened(const Event& event, const char* doing) {
    const cudaError_t state = cudaEventQuery(event.get());
    if (state == cudaErrorNotReady) return false;
    check(state, doing);
    return true;
}

}  // namespace adit::kernels
