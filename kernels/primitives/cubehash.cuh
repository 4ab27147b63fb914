// CubeHash-256 and CubeHash-512, each of a digest of its own size. A third of the work is additions, which
// go to the multiply pipe.
#pragma once

#include "primitives/word.cuh"

namespace adit::kernels {
namespace cubehash_detail {

using State = std::array<uint32_t, 32>;
inline constexpr int block_rounds = 16;
inline constexpr int final_blocks = 10;

/// Even, because two rounds bring every word back to its register.
inline constexpr int unrolled_rounds = 2;

ADIT_DEVICE void half_round(State& x, int turn, int lower_swap, int upper_swap) {
    const State old = x;
    ADIT_UNROLL
    for (int i = 0; i < 16; ++i) {
        const uint32_t sum = add_by_multiplying(old[16 + i], old[i]);
        x[i] = rotate_right(old[i ^ lower_swap], 32 - turn) ^ sum;
        x[16 + (i ^ upper_swap)] = sum;
    }
}

ADIT_DEVICE void transform(State& x) {
    ADIT_ROLLED
    for (int first = 0; first < block_rounds; first += unrolled_rounds) {
        ADIT_UNROLL
        for (int round = 0; round < unrolled_rounds; ++round) {
            half_round(x, 7, 8, 2);
            half_round(x, 11, 4, 1);
        }
    }
}

ADIT_DEVICE void absorb(State& x, const uint64_t* block) {
    ADIT_UNROLL
    for (int i = 0; i < 4; ++i) {
        x[2 * i] ^= low(block[i]);
        x[2 * i + 1] ^= high(block[i]);
    }
}

template <size_t words>
ADIT_DEVICE std::array<uint64_t, words> hash(State x, const std::array<uint64_t, words>& message) {
    constexpr int blocks = words / 4;
    absorb(x, message.data());
    // One loop serves the message, the padding and the final rounds, to keep the code small.
    ADIT_ROLLED
    for (int done = 1; done <= blocks + 1 + final_blocks; ++done) {
        transform(x);
        if (done < blocks) absorb(x, &message[words - 4]);
        if (done == blocks) x[0] ^= 0x80;
        if (done == blocks + 1) x[31] ^= 1;
    }
    std::array<uint64_t, words> digest;
    ADIT_UNROLL
    for (size_t i = 0; i < words; ++i) digest[i] = join(x[2 * i], x[2 * i + 1]);
    return digest;
}

}  // namespace cubehash_detail

ADIT_DEVICE Digest256 cubehash256(const Digest256& message) {
    constexpr cubehash_detail::State iv = {
        0xea2bd4b4, 0xccd6f29f, 0x63117e71, 0x35481eae, 0x22512d5b, 0xe5d94e63, 0x7e624131, 0xf4cc12be,
        0xc2d0b696, 0x42af2070, 0xd0720c35, 0x3361da8c, 0x28cceca4, 0x8ef8ad83, 0x4680ac00, 0x40e5fbab,
        0xd89041c3, 0x6107fbd5, 0x6c859d41, 0xf0b26679, 0x09392549, 0x5fa25603, 0x65c892fd, 0x93cb6285,
        0x2af2b5ae, 0x9e4b4e60, 0x774abfdd, 0x85254725, 0x15815aeb, 0x4ab6aad6, 0x9cdaf8af, 0xd6032c0a};
    return cubehash_detail::hash(iv, message);
}

ADIT_DEVICE Digest cubehash512(const Digest& message) {
    constexpr cubehash_detail::State iv = {
        0x2aea2a61, 0x50f494d4, 0x2d538b8b, 0x4167d83e, 0x3fee2313, 0xc701cf8c, 0xcc39968e, 0x50ac5695,
        0x4d42c787, 0xa647a8b3, 0x97cf0bef, 0x825b4537, 0xeef864d2, 0xf22090c4, 0xd0e5cd33, 0xa23911ae,
        0xfcd398d9, 0x148fe485, 0x1b017bef, 0xb6444532, 0x6a536159, 0x2ff5781c, 0x91fa7934, 0x0dbadea9,
        0xd65c8a2b, 0xa5a70e75, 0xb1c62456, 0xbc796576, 0x1921c8f7, 0xe7989af1, 0x7795d246, 0xd43e3b44};
    return cubehash_detail::hash(iv, message);
}

}  // namespace adit::kernels
