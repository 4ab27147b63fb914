// BLAKE2b with a digest of 32 bytes, a block at a time.
#pragma once

#include "primitives/blake_order.cuh"
#include "primitives/rotation.cuh"

namespace adit::kernels::autolykos {

/// Little-endian words.
using Block = std::array<uint64_t, 16>;

inline constexpr uint32_t block_bytes = sizeof(Block);

ADIT_DEVICE Digest blake2b_iv() {
    return {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
            0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
}

ADIT_DEVICE Digest first_chain() {
    Digest chain = blake2b_iv();
    chain[0] ^= 0x01010020;
    return chain;
}

/// For rotations by 16 and 24 bits. The multiply pipe takes more steps, but leaves the logic pipe to the
/// rest.
enum class Pipe { logic, multiply };

template <Pipe pipe, int bits>
ADIT_DEVICE uint64_t rotate_on(uint64_t x) {
    return pipe == Pipe::multiply ? rotate_by_multiplying<bits>(x) : rotate_left(x, 64 - bits);
}

template <Pipe pipe, int first, int end>
ADIT_DEVICE void mix_rounds(Block& v, const Block& block) {
    ADIT_UNROLL
    for (int round = first; round < end; ++round) {
        // Each step is half of the function G: four columns, then four diagonals.
        ADIT_UNROLL
        for (int step = 0; step < 16; ++step) {
            const int column = step / 2 % 4;
            const int slant = step / 8;
            uint64_t& a = v[column];
            uint64_t& b = v[4 + (column + slant) % 4];
            uint64_t& c = v[8 + (column + 2 * slant) % 4];
            uint64_t& d = v[12 + (column + 3 * slant) % 4];
            a = add3(a, b, block[blake_order(round, step)]);
            d = step % 2 == 0 ? swap_halves(d ^ a) : rotate_on<pipe, 16>(d ^ a);
            c += d;
            b = step % 2 == 0 ? rotate_on<pipe, 24>(b ^ c) : rotate_left(b ^ c, 1);
        }
    }
}

/// `length` counts the message up to the end of this block.
template <Pipe pipe>
ADIT_DEVICE void compress(Digest& chain, const Block& block, uint32_t length, bool is_last) {
    Block v;
    ADIT_UNROLL
    for (int i = 0; i < 8; ++i) {
        v[i] = chain[i];
        v[8 + i] = blake2b_iv()[i];
    }
    v[12] ^= length;
    v[14] = is_last ? ~v[14] : v[14];
    // The last two rounds are the first two again, and one copy of them spares the instruction cache. A
    // compiler that could see through the condition would make a second.
    ADIT_ROLLED
    for (uint32_t pass = 0; pass < 2; ++pass) {
        mix_rounds<pipe, 0, 2>(v, block);
        if (add_by_multiplying(0, pass) == 0) mix_rounds<pipe, 2, 10>(v, block);
    }
    ADIT_UNROLL
    for (int i = 0; i < 8; ++i) chain[i] = xor3(chain[i], v[i], v[8 + i]);
}

}  // namespace adit::kernels::autolykos
