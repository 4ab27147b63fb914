// Fast arithmetic modulo the prime. A value is any 64-bit representative. The corrections that are needed
// about once in 2^32 steps are left out, and a step that needed one *slips*: its nonce gets a wrong hash.
//
// With f = 2^32, the prime is f^2 - f + 1. So the middle term m f of a product is also m + m f^2, and both
// outer products can take m as their addend. That leaves no carries between the products' words to add up.
#pragma once

#include "primitives/carry.cuh"
#include "quantus/addends.hpp"

namespace adit::kernels::quantus::fast {

/// It must not overflow. Written as a chain, since the compiler would make three steps of a plain sum.
ADIT_DEVICE uint64_t multiply_add(uint32_t a, uint32_t b, uint64_t addend) {
    return Carry().multiply_add(a, b, addend);
}

/// Of bottom + small + (middle + top f) f^2, where `beyond` is top plus a carry into f^4. It takes away the
/// prime times a quotient, which is the upper half times f + 1, over f.
ADIT_DEVICE uint64_t reduce(uint64_t bottom, uint32_t middle, uint32_t top, uint32_t beyond,
                            uint32_t small = 0) {
    Carry carry;
    carry.add(high(bottom), middle);
    const uint32_t quotient = carry.add_on(middle, top);
    return bottom + join(small, quotient) - join(quotient, carry.plus(beyond));
}

/// x y + small. `cross` is the product of low(x) and high(y), plus what is to be added at f.
ADIT_DEVICE uint64_t multiply(uint64_t x, uint64_t y, uint64_t cross, uint32_t small) {
    Carry carry;
    const uint64_t middle = carry.multiply_add(high(x), low(y), cross);
    const uint64_t bottom = carry.multiply_add(low(x), low(y), middle);
    const uint64_t upper = carry.multiply_add_on(high(x), high(y), middle);
    // PTX has one carry flag, so these steps come again for their carries. The assembler does them once.
    carry.multiply_add(high(x), low(y), cross);
    const uint32_t top = carry.plus(high(upper));
    carry.multiply_add(low(x), low(y), middle);
    carry.multiply_add_on(high(x), high(y), middle);
    return reduce(bottom, low(upper), top, carry.plus(top), small);
}

ADIT_DEVICE uint64_t square(uint64_t x) {
    Carry carry;
    // The bit that doubling pushes out of the low word goes into the upper product.
    const uint32_t doubled = carry.add(low(x), low(x));
    const uint32_t raised = carry.plus(high(x));
    const uint64_t middle = wide_product(doubled, high(x));
    const uint64_t bottom = carry.multiply_add(low(x), low(x), middle);
    const uint64_t upper = carry.multiply_add_on(raised, high(x), middle);
    return reduce(bottom, low(upper), high(upper), carry.plus(high(upper)));
}

ADIT_DEVICE uint64_t seventh_power(uint64_t x, const Addend& addend) {
    const uint64_t second = square(x);
    const uint64_t third = multiply(second, x, wide_product(low(second), high(x)), 0);
    const uint64_t fourth = square(second);
    return multiply(fourth, third, multiply_add(low(fourth), high(third), addend.high_half), addend.low_half);
}

/// A sum of a few values is left to wrap at 64 bits. The same sum of their top bytes, plus 128, tells how
/// often it did: that is byte 1 of the result.
ADIT_DEVICE uint32_t wraps_of(uint64_t sum, uint32_t sum_of_top_bytes) {
    return dot_with_signed(high(sum), 0xff000000, sum_of_top_bytes);
}

/// Each lane comes out less `outer_bias` times 2^64, which makes slips rarer.
ADIT_DEVICE void outer_layer(State& state) {
    std::array<uint32_t, 3> top_bytes;
    State mixed;
    ADIT_UNROLL
    for (int first = 0; first < lanes; first += 4) {
        const uint64_t x0 = state[first], x1 = state[first + 1], x2 = state[first + 2], x3 = state[first + 3];
        top_bytes[first / 4] =
            pick_bytes(pick_bytes(high(x0), high(x1), 0x73), pick_bytes(high(x2), high(x3), 0x73), 0x5410);
        const uint64_t three = add3(x0, x1, x2);
        const uint64_t with_x1 = add3(three, x1, x3), with_x3 = add3(three, x3, x3);
        mixed[first] = add3(with_x1, x0, x1);
        mixed[first + 1] = add3(with_x1, x2, x2);
        mixed[first + 2] = add3(with_x3, x2, x3);
        mixed[first + 3] = add3(with_x3, x0, x0);
    }
    ADIT_UNROLL
    for (int place = 0; place < 4; ++place) {
        const uint32_t factors = std::rotl(0x01010302U, 8 * place);
        uint32_t column_tops = 128 - 256 * outer_bias;
        ADIT_UNROLL
        for (const uint32_t bytes : top_bytes) column_tops = dot_product(bytes, factors, column_tops);
        const uint64_t column = add3(mixed[place], mixed[4 + place], mixed[8 + place]);
        ADIT_UNROLL
        for (int i = place; i < lanes; i += 4) {
            const uint64_t sum = mixed[i] + column;
            const uint32_t wraps = wraps_of(sum, dot_product(top_bytes[i / 4], factors, column_tops));
            // 2^64 is f - 1.
            state[i] = join(signed_dot_product(wraps, 0xff00, low(sum)),
                            signed_dot_product(wraps, 0x0100, high(sum)));
        }
    }
}

}  // namespace adit::kernels::quantus::fast
