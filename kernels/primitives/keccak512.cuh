// Keccak-512 of a few words, or of a message of two blocks.
#pragma once

#include "primitives/message.cuh"

namespace adit::kernels {
namespace keccak_detail {

ADIT_TABLE std::array<uint64_t, 24> round_constants = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};

template <class Word>
ADIT_DEVICE void round(Word (&a)[25], Word constant) {
    constexpr int turns[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                               25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
    Word parity[5];
    Word turned_parity[5];
    ADIT_UNROLL
    for (int x = 0; x < 5; ++x) {
        parity[x] = xor3(xor3(a[x], a[x + 5], a[x + 10]), a[x + 15], a[x + 20]);
        turned_parity[x] = rotate_left(parity[x], 1);
    }
    Word b[25];
    ADIT_UNROLL
    for (int i = 0; i < 25; ++i) {
        const int x = i % 5;
        const int y = i / 5;
        const Word mixed = xor3(a[i], parity[(x + 4) % 5], turned_parity[(x + 1) % 5]);
        b[y + 5 * ((2 * x + 3 * y) % 5)] = rotate_left(mixed, turns[i]);
    }
    ADIT_UNROLL
    for (int i = 0; i < 25; ++i) a[i] = b[i] ^ (~b[i / 5 * 5 + (i + 1) % 5] & b[i / 5 * 5 + (i + 2) % 5]);
    a[0] ^= constant;
}

/// The first and last rounds stand apart, so that lanes of zeros and lanes that nobody reads drop out.
ADIT_DEVICE void permute(uint64_t (&a)[25]) {
    round(a, round_constants[0]);
    ADIT_ROLLED
    for (int i = 1; i < 23; ++i) round(a, round_constants[i]);
    round(a, round_constants[23]);
}

/// Of a message that fits one block.
template <size_t digest_words, size_t words>
ADIT_DEVICE std::array<uint64_t, digest_words> hash_block(const std::array<uint64_t, words>& message) {
    constexpr size_t rate = 25 - 2 * digest_words;
    static_assert(words < rate);
    uint64_t a[25] = {};
    ADIT_UNROLL
    for (size_t i = 0; i < words; ++i) a[i] = message[i];
    a[words] = 0x01;
    a[rate - 1] |= uint64_t{1} << 63;
    permute(a);
    std::array<uint64_t, digest_words> digest;
    ADIT_UNROLL
    for (size_t i = 0; i < digest_words; ++i) digest[i] = a[i];
    return digest;
}

}  // namespace keccak_detail

template <size_t words>
ADIT_DEVICE Digest keccak512(const std::array<uint64_t, words>& message) {
    return keccak_detail::hash_block<8>(message);
}

template <size_t bytes>
ADIT_DEVICE Digest keccak512(const Message<bytes>& message) {
    constexpr size_t rate = 9;
    static_assert(bytes / 8 / rate == 1, "the message and its padding must make two blocks");
    std::array<uint64_t, 2 * rate> padded = message.template padded<2 * rate>(0x01);
    padded.back() |= uint64_t{1} << 63;

    uint64_t a[25] = {};
    ADIT_ROLLED
    for (int block = 0; block < 2; ++block) {
        ADIT_UNROLL
        for (size_t i = 0; i < rate; ++i) a[i] ^= block == 0 ? padded[i] : padded[rate + i];
        keccak_detail::permute(a);
    }
    return {a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]};
}

}  // namespace adit::kernels
