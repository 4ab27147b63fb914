#pragma once

#include "primitives/word.cuh"

namespace adit::kernels {

#ifdef __CUDACC__
// Not const, or the compiler would turn the products back into shifts.
[[maybe_unused]] static __constant__ uint32_t opaque_2_to_8 = 1U << 8, opaque_2_to_16 = 1U << 16;
#endif

/// Rotates right by 16 or 24 bits in four steps on the multiply pipe, which is nearly idle, in the place of
/// two on the logic pipe. Before Volta, multiplying is the dearer.
template <int bits>
ADIT_DEVICE uint64_t rotate_by_multiplying(uint64_t x) {
#if __CUDA_ARCH__ >= 700
    const uint32_t factor = bits == 16 ? opaque_2_to_16 : opaque_2_to_8;
    const auto top = [](uint32_t word) {
        return bits == 16 ? __dp2a_lo(word, 0x100U, 0U) : scale_byte(word, 3, 1, 0);
    };
    return join(high(x) * factor + top(low(x)), low(x) * factor + top(high(x)));
#else
    return rotate_left(x, 64 - bits);
#endif
}

}  // namespace adit::kernels
