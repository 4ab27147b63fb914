#pragma once

#include <cuda.h>

#include "cuda/runtime.cuh"

namespace adit::kernels {

/// A kernel that comes as finished machine code while the miner runs. It has one parameter.
class LoadedKernel {
public:
    LoadedKernel(std::span<const uint8_t> code, const char* name, int threads, size_t shared_bytes);

    /// As many as fill the card.
    uint32_t resident_blocks() const;

    void operator()(cudaStream_t stream, uint32_t blocks, void* argument) const;

private:
    static void unload(CUmodule module);

    std::unique_ptr<CUmod_st, Releaser<unload>> module_;
    CUfunction function_ = nullptr;
    int threads_;
    size_t shared_bytes_;
};

}  // namespace adit::kernels
