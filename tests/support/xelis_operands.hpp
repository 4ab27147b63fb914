// Operands for XelisHash's arithmetic, most of which lie at an edge.
#pragma once

#include <random>

#include "algo/xelis/reference/xelishash.hpp"
#include "xelis/arithmetic.cuh"

namespace adit::test::xelis {

using kernels::xelis::Operands;

inline uint64_t edgy_word(std::mt19937_64& random) {
    constexpr uint64_t last_square = uint64_t{UINT32_MAX} * UINT32_MAX;
    const uint64_t of_any_length = random() >> random() % 64;
    const uint64_t little = random() % 5 - 2;
    switch (random() % 8) {
        case 0: return little;
        case 1: return (uint64_t{1} << random() % 64) + little;
        case 2: return (of_any_length >> 32) * (of_any_length >> 32) + little;
        case 3: return last_square + random() % 8192 - 4096;
        case 4: return UINT64_MAX - random() % 4096;
        case 5: return of_any_length;
        default: return random();
    }
}

/// Words are often equal or nearly so, which makes a dividend meet its divisor.
inline Operands edgy_operands(std::mt19937_64& random) {
    const uint64_t common = edgy_word(random);
    const auto word = [&] { return random() % 2 == 0 ? edgy_word(random) : common + random() % 3 - 1; };
    const auto place = [&](uint32_t size) { return static_cast<uint32_t>(random() % 2 * (random() % size)); };
    return {word(), word(), word(), word(), place(2), place(33'984), place(67'968)};
}

inline uint64_t expected_value(const Operands& x) {
    return algo::xelis::operation(x.a, x.b, x.c, x.result, x.i, x.j, x.next_word);
}

}  // namespace adit::test::xelis
