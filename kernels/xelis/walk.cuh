// The walk: two passes, each of which has as many steps as half a pad has words. The halves are A and B.
#pragma once

#include "primitives/aes.cuh"
#include "xelis/arithmetic.cuh"
#include "xelis/pads.cuh"

namespace adit::kernels::xelis {

inline constexpr uint32_t passes = 2;

/// What a hash keeps between kernels, besides its pad.
struct Walker {
    uint64_t result;
    uint64_t address_a;
    uint64_t address_b;
};

/// A hash has only two AES rounds, which are not worth tables in shared memory.
ADIT_DEVICE uint64_t first_result(uint64_t a, uint64_t b) {
    const AesBlock block = {low(b), high(b), low(a), high(a)};
    AesBlock next = {0x696c6578, 0x73616873, 0x6f702d68, 0x33762d77};  // the key, "xelishash-pow-v3"
    ADIT_UNROLL
    for (int i = 0; i < 16; ++i) {
        const int row = i % 4;
        next[i / 4] ^= rotate_left(d_aes_table[block[(i / 4 + row) % 4] >> (8 * row) & 0xff], 8 * row);
    }
    return ~join(next[0] ^ next[2], next[1] ^ next[3]);
}

static __global__ void begin_pass(Pads pads, Walker* d_walkers, uint32_t pass) {
    const uint32_t half = pads.words() / 2;
    pads.for_each(1, [&](Pad pad, uint32_t number, uint32_t /*part*/) {
        Walker walker;
        if (pass == 0) {
            walker.address_a = pad.read(2 * half - 1);
            walker.address_b = pad.read(half - 1) >> 32;
        } else {
            walker = d_walkers[number];
            walker.address_a = power_modulo(walker.address_a, walker.address_b, walker.result);
            walker.address_b = root(walker.result) * (half + 1) * root(walker.address_a);
        }
        const uint64_t a = pad.read(index_of(walker.address_a, half));
        walker.result = first_result(a, pad.read(half + index_of(a ^ walker.address_b, half)));
        d_walkers[number] = walker;
    });
}

/// The end of a step, which changes one word of each half. Its reads have two links, like those of the start
/// of a step.
struct Update {
    uint64_t t;
    uint32_t in_a;
    uint32_t in_b;

    ADIT_DEVICE Update(uint64_t source, uint64_t result, uint32_t half)
        : t(source ^ result),
          in_a(index_of(source ^ 0x9e3779b97f4a7c15, half)),
          in_b(half + index_of(in_a ^ ~result ^ 0xd2b74407b1ce6e93, half)) {}

    /// Returns the bits that it flips in B.
    ADIT_DEVICE uint64_t apply(Pad pad, uint32_t turn) const {
        const uint64_t flipped = pad.exchange(in_a, t) ^ rotr(t, turn);
        pad.flip(in_b, flipped);
        return flipped;
    }
};

/// A step waits for memory four times, but the next needs only its result to begin. So each step starts
/// beside the update of the one before, and corrects any word that it has read too early.
ADIT_DEVICE uint64_t walk(Pad pad, uint32_t half, uint64_t result, uint32_t pass, uint32_t first,
                          uint32_t end) {
    uint32_t source = 0;
    const auto finish_step = [&](uint64_t a, uint64_t b, uint64_t c, uint32_t j) {
        const uint32_t next_word =
            pass * half + j + 1;  // it wraps at a multiple of 64, which no rotation sees
        const uint64_t value = operate({a, b, c, result, pass, j, next_word});
        source = index_of(value ^ result, half) + ((murmur(value) >> 58) % 2 == 1 ? half : 0);
        result = rotl(value ^ result, next_word);
    };
    const auto place_of_b = [&](uint64_t a, uint32_t word) {
        return half + index_of(a ^ ~rotr(result, word), half);
    };

    const uint64_t first_a = pad.read(index_of(result, half));
    finish_step(first_a, pad.read(place_of_b(first_a, pass * half + first)), pad.read(pass * half + first),
                first);
    ADIT_ROLLED
    for (uint32_t j = first + 1; j < end; ++j) {
        const uint32_t in_a = index_of(result, half);
        const uint32_t in_c = pass * half + j;
        const uint64_t early_a = pad.read(in_a);
        const uint64_t early_c = pad.read(in_c);
        const Update update(pad.read(source), result, half);

        const uint64_t a = in_a == update.in_a ? update.t : early_a;
        const uint32_t in_b = place_of_b(a, in_c);
        const uint64_t early_b = pad.read(in_b);
        const uint64_t flipped = update.apply(pad, pass + j - 1);

        const uint64_t c = in_c == update.in_a ? update.t : in_c == update.in_b ? early_c ^ flipped : early_c;
        finish_step(a, in_b == update.in_b ? early_b ^ flipped : early_b, c, j);
    }
    Update(pad.read(source), result, half).apply(pad, pass + end - 1);
    return result;
}

/// The steps of a pass from `first` up to `end`.
static __global__ void walk_slice(Pads pads, Walker* d_walkers, uint32_t pass, uint32_t first, uint32_t end) {
    pads.for_each(1, [&](Pad pad, uint32_t number, uint32_t /*part*/) {
        d_walkers[number].result = walk(pad, pads.words() / 2, d_walkers[number].result, pass, first, end);
    });
}

}  // namespace adit::kernels::xelis
