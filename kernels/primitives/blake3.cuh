// BLAKE3's compression. Unrolled, since every round orders the message differently.
#pragma once

#include "primitives/word.cuh"

namespace adit::kernels::blake3 {

using Chain = std::array<uint32_t, 8>;
using Block = std::array<uint32_t, 16>;

inline constexpr uint32_t chunk_start = 1, chunk_end = 2, parent = 4, root = 8;

ADIT_DEVICE Chain iv() {
    return {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
}

ADIT_DEVICE void half_g(uint32_t& a, uint32_t& b, uint32_t& c, uint32_t& d, uint32_t word, int d_turn,
                        int b_turn) {
    a += b + word;
    d = rotate_right(d ^ a, d_turn);
    c += d;
    b = rotate_right(b ^ c, b_turn);
}

/// All 64 bytes of the output. `chunk` is the chunk's number, and `length` the block's, in bytes.
ADIT_DEVICE Block extended(const Chain& chain, Block m, uint32_t chunk, uint32_t length, uint32_t flags) {
    const Chain start = iv();
    Block v = {chain[0], chain[1], chain[2], chain[3], chain[4], chain[5], chain[6], chain[7],
               start[0], start[1], start[2], start[3], chunk,    0,        length,   flags};
    ADIT_UNROLL
    for (int round = 0; round < 7; ++round) {
        ADIT_UNROLL
        for (size_t i = 0; i < 8; ++i) {
            const size_t slant = i / 4;  // four columns, then four diagonals
            uint32_t& a = v[i % 4];
            uint32_t& b = v[4 + (i + slant) % 4];
            uint32_t& c = v[8 + (i + 2 * slant) % 4];
            uint32_t& d = v[12 + (i + 3 * slant) % 4];
            half_g(a, b, c, d, m[2 * i], 16, 12);
            half_g(a, b, c, d, m[2 * i + 1], 8, 7);
        }
        m = {m[2], m[6],  m[3],  m[10], m[7], m[0],  m[4],  m[13],
             m[1], m[11], m[12], m[5],  m[9], m[14], m[15], m[8]};
    }
    ADIT_UNROLL
    for (int i = 0; i < 8; ++i) {
        v[i] ^= v[8 + i];
        v[8 + i] ^= chain[i];
    }
    return v;
}

/// The first half of that: the next chaining value, or with `root` the hash.
ADIT_DEVICE Chain compress(const Chain& chain, const Block& m, uint32_t chunk, uint32_t length,
                           uint32_t flags) {
    const Block v = extended(chain, m, chunk, length, flags);
    return {v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]};
}

}  // namespace adit::kernels::blake3
