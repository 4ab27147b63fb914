#pragma once

#include "primitives/word.cuh"

namespace adit::kernels {

/// For what no thread will read again soon: it takes no place in the first-level cache.
ADIT_DEVICE uint4 read_once(const uint4* d_piece) {
#if __CUDA_ARCH__ >= 700
    uint4 piece;
    asm volatile("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(piece.x), "=r"(piece.y), "=r"(piece.z), "=r"(piece.w)
                 : "l"(d_piece));
    return piece;
#else
    return __ldg(d_piece);
#endif
}

}  // namespace adit::kernels
