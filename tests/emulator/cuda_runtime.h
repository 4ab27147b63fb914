// As much of CUDA as the modules use, on the emulated card. Launches run to their end at once.
#pragma once

#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "card.hpp"

#define CUDART_VERSION 13000
#define __global__
#define __device__
#define __host__
#define __constant__
#define __launch_bounds__(...)

// Device code

struct Coordinate {
    uint32_t x;
};
inline Coordinate threadIdx, blockIdx, blockDim, gridDim;

struct alignas(8) uint2 {
    uint32_t x, y;
};
struct alignas(16) uint4 {
    uint32_t x, y, z, w;
};
struct alignas(16) ulonglong2 {
    uint64_t x, y;
};

inline void __syncthreads() {
    adit::emulator::wait_for_block();
}

inline int __syncthreads_or(bool vote) {
    return adit::emulator::wait_for_block(vote);
}

inline void __syncwarp(uint32_t mask = UINT32_MAX) {
    adit::emulator::meet_warp(mask, 0);
}

template <class Word>
Word __shfl_sync(uint32_t mask, Word value, uint32_t from, uint32_t width = 32) {
    const uint32_t lane = threadIdx.x % 32 / width * width + from % width;
    return static_cast<Word>(adit::emulator::meet_warp(mask, value)[lane]);
}

template <class Word>
Word __shfl_xor_sync(uint32_t mask, Word value, uint32_t difference) {
    return __shfl_sync(mask, value, threadIdx.x ^ difference);
}

template <class Word>
Word __shfl_up_sync(uint32_t mask, Word value, uint32_t distance) {
    const uint32_t lane = threadIdx.x % 32;
    return __shfl_sync(mask, value, lane < distance ? lane : lane - distance);
}

inline uint32_t __ballot_sync(uint32_t mask, bool vote) {
    const auto& votes = adit::emulator::meet_warp(mask, vote);
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < 32; ++lane) bits |= votes[lane] << lane;
    return bits;
}

inline bool __any_sync(uint32_t mask, bool vote) {
    return __ballot_sync(mask, vote) != 0;
}

inline uint32_t __dp2a_lo(uint32_t halves, uint32_t bytes, uint32_t base) {
    return (halves & 0xffff) * (bytes & 0xff) + (halves >> 16) * (bytes >> 8 & 0xff) + base;
}

inline int __clz(int word) {
    return std::countl_zero(static_cast<uint32_t>(word));
}

inline int __popc(uint32_t word) {
    return std::popcount(word);
}

template <class Word>
Word atomicAdd(Word* counter, std::type_identity_t<Word> amount) {
    return std::exchange(*counter, *counter + amount);
}

template <class Word>
Word atomicExch(Word* word, std::type_identity_t<Word> value) {
    return std::exchange(*word, value);
}

template <class Word>
Word atomicXor(Word* word, std::type_identity_t<Word> bits) {
    return std::exchange(*word, *word ^ bits);
}

inline uint32_t atomicCAS(uint32_t* word, uint32_t expected, uint32_t value) {
    return std::exchange(*word, *word == expected ? value : *word);
}

inline uint32_t atomicOr(uint32_t* word, uint32_t bits) {
    return std::exchange(*word, *word | bits);
}

inline uint32_t atomicAnd(uint32_t* word, uint32_t bits) {
    return std::exchange(*word, *word & bits);
}

inline uint32_t atomicMax(uint32_t* word, uint32_t value) {
    return std::exchange(*word, *word < value ? value : *word);
}

// Hints for the cache.
template <class T>
T __ldg(const T* place) {
    return *place;
}
template <class T>
T __ldcg(const T* place) {
    return *place;
}
template <class T>
void __stcg(T* place, T value) {
    *place = value;
}

inline size_t __cvta_generic_to_shared(const void* place) {
    return static_cast<const std::byte*>(place) - adit::emulator::block_memory();
}

inline void* __cvta_shared_to_generic(size_t address) {
    return adit::emulator::block_memory() + address;
}

// Host code

enum cudaError_t {
    cudaSuccess,
    cudaErrorMemoryAllocation,
    cudaErrorNotReady,
    cudaErrorNoDevice,
    cudaErrorInsufficientDriver,
    cudaErrorStubLibrary,
    cudaErrorSystemDriverMismatch,
    cudaErrorCompatNotSupportedOnDevice,
    cudaErrorNoKernelImageForDevice,
    cudaErrorUnsupportedPtxVersion,
    cudaErrorJitCompilerNotFound,
    cudaErrorJitCompilationDisabled
};

/// Each stands for its own value.
enum cudaDeviceAttr {
    cudaDevAttrComputeCapabilityMajor = 9,
    cudaDevAttrComputeCapabilityMinor = 0,
    cudaDevAttrClockRate = 1'980'000,
    cudaDevAttrMemoryClockRate = 2'619'000,
    cudaDevAttrGlobalMemoryBusWidth = 128,
    cudaDevAttrMultiProcessorCount = adit::emulator::multiprocessors,
    cudaDevAttrMaxSharedMemoryPerBlockOptin = adit::emulator::max_shared_bytes
};

enum {
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaStreamNonBlocking,
    cudaEventDisableTiming,
    cudaFuncAttributeMaxDynamicSharedMemorySize,
    cudaStreamCaptureModeThreadLocal
};

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;

inline constexpr auto nothing_to_do = [](auto&&...) { return cudaSuccess; };
inline constexpr auto cudaStreamCreateWithFlags = nothing_to_do, cudaStreamCreateWithPriority = nothing_to_do,
                      cudaStreamDestroy = nothing_to_do, cudaEventCreateWithFlags = nothing_to_do,
                      cudaEventDestroy = nothing_to_do, cudaEventRecord = nothing_to_do,
                      cudaEventQuery = nothing_to_do, cudaStreamWaitEvent = nothing_to_do,
                      cudaGetLastError = nothing_to_do, cudaDriverGetVersion = nothing_to_do,
                      cudaStreamSynchronize = nothing_to_do;

inline const char* cudaGetErrorString(cudaError_t /*error*/) {
    return "out of memory";
}

inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*card*/) {
    *value = attribute;
    return cudaSuccess;
}

inline cudaError_t cudaFuncSetAttribute(auto* kernel, int /*attribute*/, size_t shared_bytes) {
    adit::emulator::shared_requests[reinterpret_cast<const void*>(kernel)] = shared_bytes;
    return cudaSuccess;
}

inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, auto... /*launch*/) {
    *blocks = 1;
    return cudaSuccess;
}

inline cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    *free = *total = adit::emulator::free_memory;
    return cudaSuccess;
}

template <class T>
cudaError_t cudaMalloc(T** memory, size_t bytes) {
    *memory = static_cast<T*>(adit::emulator::allocate(bytes));
    return *memory != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

template <class T>
cudaError_t cudaMallocHost(T** memory, size_t bytes) {
    return cudaMalloc(memory, bytes);
}

inline void cudaFree(void* memory) {
    adit::emulator::release(memory);
}

inline void cudaFreeHost(void* memory) {
    cudaFree(memory);
}

inline cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, int /*kind*/) {
    std::memcpy(to, from, bytes);
    return cudaSuccess;
}

inline cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, int kind,
                                   cudaStream_t /*stream*/) {
    return cudaMemcpy(to, from, bytes, kind);
}

inline cudaError_t cudaMemsetAsync(void* memory, int byte, size_t bytes, cudaStream_t /*stream*/) {
    std::memset(memory, byte, bytes);
    return cudaSuccess;
}

struct CUgraph_st {
    adit::emulator::Launches launches;
};
struct CUgraphExec_st : CUgraph_st {};
using cudaGraph_t = CUgraph_st*;
using cudaGraphExec_t = CUgraphExec_st*;

inline cudaError_t cudaStreamBeginCapture(cudaStream_t /*stream*/, int /*mode*/) {
    adit::emulator::recording.emplace();
    return cudaSuccess;
}

inline cudaError_t cudaStreamEndCapture(cudaStream_t /*stream*/, cudaGraph_t* graph) {
    *graph = new CUgraph_st{*std::exchange(adit::emulator::recording, std::nullopt)};
    return cudaSuccess;
}

inline cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* runnable, cudaGraph_t graph,
                                                 int /*flags*/) {
    *runnable = new CUgraphExec_st{*graph};
    return cudaSuccess;
}

inline cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t /*stream*/) {
    for (const auto& launch : runnable->launches) launch();
    return cudaSuccess;
}

inline void cudaGraphDestroy(cudaGraph_t graph) {
    delete graph;
}

inline void cudaGraphExecDestroy(cudaGraphExec_t runnable) {
    delete runnable;
}
