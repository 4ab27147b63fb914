// Arithmetic modulo the polynomial's prime.
#pragma once

#include <algorithm>

#include "primitives/word.cuh"

namespace adit::kernels::octopus {

inline constexpr uint32_t prime = 63 * (1U << 14) + 1;
inline constexpr uint32_t primitive_root = 11;

/// For the tables, where speed does not matter.
constexpr uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t addend = 0) {
    return static_cast<uint32_t>((uint64_t{a} * b + addend) % prime);
}

constexpr uint32_t power(uint32_t base, uint32_t exponent) {
    uint32_t result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1) result = multiply_add(result, base);
        base = multiply_add(base, base);
    }
    return result;
}

/// Under twice the prime.
ADIT_DEVICE uint32_t reduce_partly(uint32_t x) {
    return x - high_product(x, UINT32_MAX / prime) * prime;
}

/// For x under three times the prime.
ADIT_DEVICE uint32_t reduce_fully(uint32_t x) {
    x = std::min(x, x - prime);
    return std::min(x, x - prime);
}

/// Montgomery's reduction: x / 2^32 modulo the prime. It is at most the prime plus the high word of x.
ADIT_DEVICE uint32_t divide_by_radix(uint64_t x) {
    constexpr uint32_t negated_inverse = 0xf00fbfff;
    static_assert(negated_inverse * prime == UINT32_MAX);
    return high(x + wide_product(low(x) * negated_inverse, prime));
}

inline constexpr uint32_t radix = (uint64_t{1} << 32) % prime;

}  // namespace adit::kernels::octopus
