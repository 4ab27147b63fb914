// The partial rounds on the integer pipes alone, for any card.
#pragma once

#include <cuda_runtime.h>

#include <utility>

#include "quantus/field.cuh"

namespace adit::kernels::quantus {

class IntegerRounds {
public:
    static constexpr int threads = 256, blocks = 3;
    static constexpr const char* name = "integer";
    static constexpr bool biased_entry = true;
    static constexpr size_t shared_bytes = 0;

    ADIT_DEVICE explicit IntegerRounds(const uint4* /*d_matrices*/) {}

    ADIT_DEVICE void operator()(State& state, const Addends& addends) const {
        fast::outer_layer(state);
        ADIT_ROLLED
        for (int round = 0; round < partial_rounds; ++round) {
            state[0] = fast::seventh_power(state[0], addends.partial[round]);
            inner_layer(state, std::make_integer_sequence<int, lanes>());
        }
    }

private:
    /// Stands for bottom + upper 2^64.
    struct Split {
        uint64_t bottom;
        uint64_t upper;

        static constexpr Split of(uint64_t value) { return {value % 0xffffffff, value / 0xffffffff}; }
    };

    template <int... all>
    ADIT_DEVICE static void inner_layer(State& state, std::integer_sequence<int, all...> /*lanes*/) {
        // Lane 0 comes last, since its power is ready last.
        uint64_t sum = state[lanes - 1];
        ADIT_UNROLL
        for (int i = lanes - 2; i > 0; i -= 2) sum = add3(sum, state[i], state[i - 1]);
        sum += state[0];
        uint32_t top_bytes = 128;
        ((top_bytes = dot_product(high(state[lanes - 1 - all]), 0x01000000, top_bytes)), ...);
        const Split total{uint64_t{low(sum)} + high(sum),
                          uint64_t{high(sum)} + (fast::wraps_of(sum, top_bytes) >> 8)};
        ((state[all] = scaled<round_constants.diagonal[all]>(state[all], total)), ...);
    }

    /// x factor + addend. Each half of x has a factor of its own, so there is no middle term.
    template <uint64_t factor>
    ADIT_DEVICE static uint64_t scaled(uint64_t x, const Split& addend) {
        constexpr Split for_low = Split::of(factor),
                        for_high = Split::of(multiply(factor, uint64_t{1} << 32));
        static_assert(for_low.bottom < 0xfffffff0 && for_low.upper < 0xfffffff0, "an addend has 33 bits");
        const uint64_t first_bottom = fast::multiply_add(low(x), for_low.bottom, addend.bottom);
        const uint64_t first_upper = fast::multiply_add(low(x), for_low.upper, addend.upper);
        Carry carry;
        const uint64_t bottom = carry.multiply_add(high(x), for_high.bottom, first_bottom);
        const uint64_t upper = carry.multiply_add_on(high(x), for_high.upper, first_upper);
        return fast::reduce(bottom, low(upper), high(upper), carry.plus(high(upper)));
    }
};

}  // namespace adit::kernels::quantus
