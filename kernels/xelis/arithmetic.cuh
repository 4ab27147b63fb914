// The arithmetic of one step of the walk. It is exact for all operands, and uses no doubles, which a GeForce
// card has few units for: floats give estimates, and integers correct them.
#pragma once

#include <cmath>

#include "primitives/word.cuh"

namespace adit::kernels::xelis {

using Wide = unsigned __int128;

ADIT_DEVICE Wide wide(uint64_t upper, uint64_t lower) {
    return Wide{upper} << 64 | lower;
}

ADIT_DEVICE uint64_t upper_half(Wide x) {
    return static_cast<uint64_t>(x >> 64);
}

/// By n modulo 64, where n is not known beforehand.
ADIT_DEVICE uint64_t rotr(uint64_t x, uint32_t n) {
    return x >> (n % 64) | x << ((0 - n) % 64);
}

ADIT_DEVICE uint64_t rotl(uint64_t x, uint32_t n) {
    return rotr(x, 0 - n);
}

ADIT_DEVICE uint64_t murmur(uint64_t x) {
    x = (x ^ x >> 55) * 0xff51afd7ed558ccd;
    x = (x ^ x >> 32) * 0xc4ceb9fe1a85ec53;
    return x ^ x >> 15;
}

/// Below `size`.
ADIT_DEVICE uint32_t index_of(uint64_t x, uint32_t size) {
    x = (x ^ x >> 33) * 0xff51afd7ed558ccd;
    return high(wide_product(high(x), size) + high_product(low(x), size));
}

/// The square root, rounded down. At the top it is too high, as the chain's is.
ADIT_DEVICE uint64_t root(uint64_t x) {
    constexpr uint64_t last_square = uint64_t{UINT32_MAX} * UINT32_MAX;
    constexpr float last_float = 0x1p32F - 0x1p8F;
    const float rough = sqrtf(fmaxf(static_cast<float>(x), 1));
    const auto first = static_cast<uint32_t>(fminf(rough + 0.5F, last_float));
    // One of Newton's steps comes within a quarter of the true root.
    const auto lacking = static_cast<int64_t>(x - wide_product(first, first));
    const uint32_t near = first + static_cast<int32_t>(rintf(static_cast<float>(lacking) * (0.5F / rough)));
    const uint32_t exact = near - (wide_product(near, near) > x ? 1 : 0);
    return x < last_square ? exact : join(x >= UINT64_MAX - 1023 ? 1 : 0, 1);
}

struct Division {
    uint64_t quotient;  ///< Its lower half.
    Wide remainder;
};

/// The divisor is not zero. Each turn takes off 20 bits of the quotient, and never too much.
ADIT_DEVICE Division divide(Wide dividend, Wide divisor) {
    const auto scaled = [](Wide x) {
        return static_cast<float>(upper_half(x)) + static_cast<float>(static_cast<uint64_t>(x)) * 0x1p-64F;
    };
    // An estimate is rounded six times, by 2^-24 of its size at most.
    const float low_inverse = (1 - 0x1p-21F) / scaled(divisor);
    Division result{0, dividend};
    while (result.remainder >= divisor) {
        const float estimate = fmaxf(scaled(result.remainder) * low_inverse, 1);
        const float upper = truncf(estimate * 0x1p-64F);
        const auto lower = static_cast<uint64_t>(estimate - upper * 0x1p64F);
        result.quotient += lower;
        result.remainder -= wide(static_cast<uint64_t>(upper), lower) * divisor;
    }
    return result;
}

/// The chain's code has no answer for a modulus of zero.
ADIT_DEVICE uint64_t power_modulo(uint64_t base, uint64_t exponent, uint64_t modulus) {
    if (modulus == 0) return 0;
    uint64_t power = 1;
    for (; exponent != 0; exponent /= 2) {
        if (exponent % 2 == 1) power = static_cast<uint64_t>(divide(Wide{power} * base, modulus).remainder);
        base = static_cast<uint64_t>(divide(Wide{base} * base, modulus).remainder);
    }
    return power;
}

struct Operands {
    uint64_t a, b, c;
    uint64_t result;     ///< Of the step before.
    uint32_t i, j;       ///< The pass, and the step in it.
    uint32_t next_word;  ///< The one after c's.
};

/// The lanes of a warp take nearly all of the 16 operations in each step. So all of them share two roots and
/// one division, whose operands depend on the operation.
ADIT_DEVICE uint64_t operate(const Operands& operands) {
    const auto [a, b, c, result, i, j, next_word] = operands;
    const uint32_t operation = low(rotl(result, low(c))) % 16;
    const auto in_case = [operation](uint32_t which, uint64_t then, uint64_t otherwise) {
        return operation == which ? then : otherwise;
    };
    const uint64_t first_root = root(in_case(0, b + j, in_case(1, b | 2, c + j)));
    const uint64_t second_root = root(a + in_case(1, j, i));
    const uint64_t turned = rotl(result, next_word);

    // An operation that needs no division gets one that is over at once.
    Wide dividend = 0;
    Wide divisor = 1;
    const auto divide_in_case = [&](uint32_t which, Wide n, Wide d) {
        dividend = operation == which ? n : dividend;
        divisor = operation == which ? d : divisor;
    };
    divide_in_case(0, wide(a + i, first_root), murmur(c ^ result ^ i ^ j) | 1);
    divide_in_case(1, c + i, first_root);
    divide_in_case(10, wide(a, b), c | 1);
    divide_in_case(11, wide(b, c), wide(turned, a | 2));
    divide_in_case(12, wide(c, a), b | 4);
    divide_in_case(13, wide(turned, b), wide(a, c | 8));
    const Division division = divide(dividend, divisor);
    const auto remainder = static_cast<uint64_t>(division.remainder);

    uint64_t value = remainder;  // 0, 10, and 11, where a dividend that is too small leaves c
    value = in_case(1, rotl(remainder, i + j) * second_root, value);
    value = in_case(2, (first_root * second_root) ^ (b + i + j), value);
    value = in_case(3, (a + b) * c, value);
    value = in_case(4, (b - c) * a, value);
    value = in_case(5, c - a + b, value);
    value = in_case(6, a - b + c, value);
    value = in_case(7, b * c + a, value);
    value = in_case(8, c * a + b, value);
    value = in_case(9, a * b * c, value);
    value = in_case(12, division.quotient, value);
    value = in_case(13, dividend > divisor ? division.quotient : a ^ b, value);
    value = in_case(14, upper_half(wide(b, a) * c), value);
    return in_case(15, upper_half(wide(a, c) * wide(rotr(result, next_word), b)), value);
}

}  // namespace adit::kernels::xelis
