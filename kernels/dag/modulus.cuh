#pragma once

#include <algorithm>

#include "primitives/word.cuh"

namespace adit::kernels::dag {

/// Remainders by a divisor that the compiler does not know, in three or four steps. It is from 2 to 2^31.
struct Modulus {
    explicit Modulus(uint32_t divisor)
        : negated(0 - divisor), reciprocal(static_cast<uint32_t>((uint64_t{1} << 32) / divisor)) {}

    ADIT_DEVICE uint32_t reduce(uint32_t x) const {
        // The quotient may be one too small.
        const uint32_t rest = x + high_product(x, reciprocal) * negated;
        return std::min(rest, rest + negated);
    }

    uint32_t negated;
    uint32_t reciprocal;
};

/// The header hash, the two halves of the nonce, and the height.
using InputWords = std::array<uint32_t, 11>;
inline constexpr int upper_nonce_index = 9;

}  // namespace adit::kernels::dag
