// Equihash's BLAKE2b: the work that all indices of a header share, and the rest for each call.
#pragma once

#include "equihash/record.cuh"
#include "primitives/blake_order.cuh"
#include "primitives/rotation.cuh"

namespace adit::kernels::equihash {

struct HashInput {
    std::array<uint64_t, 18> header;  ///< The call's number belongs in the last four bytes, which are zero.
    uint64_t digest_bytes;
    std::array<uint64_t, 2> personalization;
};

using BlakeWords = std::array<uint64_t, 16>;

struct alignas(16) Midstate {
    BlakeWords state;  ///< Of the second block, just before the call's number enters.
    Digest chain;      ///< After the first block.
    std::array<uint64_t, 2> message;
};

/// Half of the function G. A round has eight of those: four columns, then four diagonals.
ADIT_DEVICE void half_mix(BlakeWords& v, const BlakeWords& message, int round, int step) {
    const int column = step / 2 % 4;
    const int slant = step / 8;
    uint64_t& a = v[column];
    uint64_t& b = v[4 + (column + slant) % 4];
    uint64_t& c = v[8 + (column + 2 * slant) % 4];
    uint64_t& d = v[12 + (column + 3 * slant) % 4];
    a += b + message[blake_order(round, step)];
    d = step % 2 == 0 ? swap_halves(d ^ a) : rotate_by_multiplying<16>(d ^ a);
    c += d;
    b = step % 2 == 0 ? rotate_by_multiplying<24>(b ^ c) : rotate_left(b ^ c, 1);
}

/// The steps of the second block's first round that do not depend on the call's number.
constexpr bool precedes_number(int round, int step) {
    return round == 0 && step < 8 && step != 1;
}

ADIT_DEVICE Midstate make_midstate(const HashInput& input) {
    constexpr Digest initial = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
    Digest chain = initial;
    chain[0] ^= 0x01010000 | input.digest_bytes;
    chain[6] ^= input.personalization[0];
    chain[7] ^= input.personalization[1];

    BlakeWords v;
    BlakeWords message;
    ADIT_UNROLL
    for (int i = 0; i < 16; ++i) {
        v[i] = i < 8 ? chain[i] : initial[i - 8];
        message[i] = input.header[i];
    }
    v[12] ^= 128;
    ADIT_UNROLL
    for (int round = 0; round < 12; ++round) {
        ADIT_UNROLL
        for (int step = 0; step < 16; ++step) half_mix(v, message, round, step);
    }
    ADIT_UNROLL
    for (int i = 0; i < 8; ++i) {
        v[i] = chain[i] ^= v[i] ^ v[i + 8];
        v[i + 8] = initial[i];
    }

    v[12] ^= 144;
    v[14] = ~v[14];
    message = {input.header[16], input.header[17]};
    ADIT_UNROLL
    for (int step = 0; step < 16; ++step) {
        if (precedes_number(0, step)) half_mix(v, message, 0, step);
    }
    return {v, chain, {message[0], message[1]}};
}

/// The digest of one call, as big-endian words.
ADIT_DEVICE Words<16> hash_call(const Midstate& midstate, uint32_t call) {
    BlakeWords v = midstate.state;
    const BlakeWords message = {midstate.message[0], join(low(midstate.message[1]), call)};
    ADIT_UNROLL
    for (int round = 0; round < 12; ++round) {
        ADIT_UNROLL
        for (int step = 0; step < 16; ++step) {
            if (!precedes_number(round, step)) half_mix(v, message, round, step);
        }
    }
    Words<16> digest;
    ADIT_UNROLL
    for (int i = 0; i < 8; ++i) {
        const uint64_t word = midstate.chain[i] ^ v[i] ^ v[i + 8];
        digest[2 * i] = swap_bytes(low(word));
        digest[2 * i + 1] = swap_bytes(high(word));
    }
    return digest;
}

/// One index's hash, cut into its three parts.
template <class D>
struct Leaf {
    static constexpr uint32_t words = D::record_words(0);

    uint32_t bucket;
    Words<words> record;
    uint32_t ignored = 0;

    ADIT_DEVICE Leaf(const Words<16>& digest, uint32_t slice) {
        const uint32_t end = (slice + 1) * D::n - D::ignored_bits;
        bucket = bits_before(digest, slice * D::n + D::bucket_bits, D::bucket_bits);
        ADIT_UNROLL
        for (uint32_t i = 0; i < words; ++i)
            record[i] = bits_before(digest, end - 32 * i, smaller(32, D::record_bits(0) - 32 * i));
        if constexpr (D::ignored_bits > 0) ignored = bits_before(digest, (slice + 1) * D::n, D::ignored_bits);
        if constexpr (D::keeps_ignored) record.back() |= ignored << D::kept_shift;
    }

private:
    ADIT_DEVICE static uint32_t bits_before(const Words<16>& digest, uint32_t end, uint32_t bits) {
        const uint32_t first = end - bits;
        const uint32_t word = first / 32;
        const auto shift = static_cast<int>(first % 32);
        const uint32_t aligned =
            shift + bits > 32 ? funnel_left(digest[word + 1], digest[word], shift) : digest[word] << shift;
        return aligned >> (32 - bits);
    }
};

}  // namespace adit::kernels::equihash
