// Takes the place of kernels/cuda/tensor_core.cuh.
#pragma once

#include <cuda_runtime.h>

#include "primitives/word.cuh"

namespace adit::kernels {

template <class Kernel>
bool has_tensor_code(Kernel* /*kernel*/) {
    return true;
}

template <size_t matrices>
std::array<uint32_t, matrices> load_matrices(const uint4* row) {
    const auto& rows = emulator::meet_warp(UINT32_MAX, __cvta_generic_to_shared(row));
    std::array<uint32_t, matrices> words{};
    for (size_t i = 0; i < matrices; ++i)
        words[i] = static_cast<const uint32_t*>(
            __cvta_shared_to_generic(rows[8 * i + threadIdx.x % 32 / 4]))[threadIdx.x % 4];
    return words;
}

inline void multiply_matrices(std::array<uint32_t, 4>& sums, const std::array<uint32_t, 4>& a, uint2 b) {
    const uint32_t row = threadIdx.x % 32 / 4;
    const uint32_t first_column = threadIdx.x % 4 * 2;
    const std::array<uint64_t, 32> columns = emulator::meet_warp(UINT32_MAX, join(b.x, b.y));
    for (size_t half = 0; half < 2; ++half) {
        const auto& rows = emulator::meet_warp(UINT32_MAX, join(a[half], a[half + 2]));
        for (uint32_t i = 0; i < 8; ++i) {
            const uint64_t x = rows[4 * row + i % 4];
            const uint64_t y = columns[4 * first_column + i];
            uint32_t& sum = sums[2 * half + i / 4];
            sum = dot_product(high(x), high(y), dot_product(low(x), low(y), sum));
        }
    }
}

}  // namespace adit::kernels
