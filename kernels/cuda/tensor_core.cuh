// Products of byte matrices on the tensor cores, from Turing on. The tests' emulated card has its own such
// file.
#pragma once

#include <cuda_runtime.h>

#include "primitives/word.cuh"

namespace adit::kernels {

/// Whether a kernel was compiled for a card that has these instructions. Elsewhere they do nothing.
template <class Kernel>
bool has_tensor_code(Kernel* kernel) {
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess && attributes.ptxVersion >= 75;
}

/// Lane 8 i + r names row r of matrix i, as 16 bytes of shared memory. Lane 4 r + w gets word w of that row,
/// for each matrix.
template <size_t matrices>
ADIT_DEVICE std::array<uint32_t, matrices> load_matrices([[maybe_unused]] const uint4* row) {
    std::array<uint32_t, matrices> words{};
#if __CUDA_ARCH__ >= 750
    const auto address = static_cast<uint32_t>(__cvta_generic_to_shared(row));
    if constexpr (matrices == 2) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                     : "=r"(words[0]), "=r"(words[1])
                     : "r"(address)
                     : "memory");
    } else {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(address)
                     : "memory");
    }
#endif
    return words;
}

/// Adds a times b to the sums, for 16 rows of 32 bytes and 8 columns. Lane 4 r + w has
/// - in `a`, word w of rows r and r + 8, and then word w + 4 of both;
/// - in `b`, words w and w + 4 of column r;
/// - in `sums`, columns 2 w and 2 w + 1 of row r, and then of row r + 8.
ADIT_DEVICE void multiply_matrices([[maybe_unused]] std::array<uint32_t, 4>& sums,
                                   [[maybe_unused]] const std::array<uint32_t, 4>& a,
                                   [[maybe_unused]] uint2 b) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9},"
        "{%0, %1, %2, %3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b.x), "r"(b.y));
#elif __CUDA_ARCH__ >= 750
    ADIT_UNROLL
    for (int i = 0; i < 4; ++i) {
        asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(sums[i % 2 * 2]), "+r"(sums[i % 2 * 2 + 1])
            : "r"(a[i]), "r"(i < 2 ? b.x : b.y));
    }
#endif
}

}  // namespace adit::kernels
