// Owning wrappers for the CUDA runtime's objects, and the one place where its errors become exceptions.
#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "engine.hpp"

namespace adit::kernels {

/// Throws a DeviceError unless `error` is success. `doing` completes "failed to ...".
void check(cudaError_t error, const char* doing);

/// Of the card that this process uses.
int device_attribute(cudaDeviceAttr attribute);
size_t free_card_memory();

template <auto release>
struct Releaser {
    template <class Object>
    void operator()(Object* object) const {
        release(object);
    }
};

template <class T>
using DeviceMemory = std::unique_ptr<T, Releaser<cudaFree>>;
template <class T>
using PinnedMemory = std::unique_ptr<T, Releaser<cudaFreeHost>>;
using Stream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;

template <class T>
DeviceMemory<T> allocate_on_device(size_t count = 1) {
    T* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)), "allocate card memory");
    return DeviceMemory<T>(memory);
}

/// Throws a permanent DeviceError that says what `user` needs, if the card has too little memory free.
DeviceMemory<std::byte> allocate_or_refuse(size_t bytes, const std::string& user);

template <class T>
PinnedMemory<T> allocate_pinned() {
    T* memory = nullptr;
    check(cudaMallocHost(&memory, sizeof(T)), "allocate pinned memory");
    return PinnedMemory<T>(memory);
}

Stream make_stream();
/// Its blocks take a multiprocessor that comes free before those of other streams do.
Stream make_urgent_stream();
Event make_event();

/// Looks, and does not wait. True for one that was never recorded.
bool has_happened(const Event& event, const char* doing);

}  // namespace adit::kernels
