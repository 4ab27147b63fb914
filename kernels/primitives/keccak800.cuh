// Keccak's permutation on words of 32 bits.
#pragma once

#include "primitives/keccak512.cuh"

namespace adit::kernels {

ADIT_DEVICE void keccak_f800(uint32_t (&a)[25]) {
    using namespace keccak_detail;
    round(a, low(round_constants[0]));
    ADIT_ROLLED
    for (int i = 1; i < 21; ++i) round(a, low(round_constants[i]));
    round(a, low(round_constants[21]));
}

}  // namespace adit::kernels
