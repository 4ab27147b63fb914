// BMW-512 of a message that fits one block.
#pragma once

#include "primitives/split_sum.cuh"

namespace adit::kernels {
namespace bmw512_detail {

using Words = std::array<uint64_t, 16>;

/// The 32 words Q, and which of them vary with the nonce.
struct QuadPipe {
    uint64_t word[32];
    bool varies[32];
};

/// (x >> n) ^ (y rotated right by n), for the price of one of the two.
ADIT_DEVICE uint64_t both_right(uint64_t x, uint64_t y, int n) {
    const uint64_t both = x ^ y;
    return join(funnel_left(low(both), high(both), 32 - n), funnel_left(high(both), low(y), 32 - n));
}

/// (x << n) ^ (y rotated left by n).
ADIT_DEVICE uint64_t both_left(uint64_t x, uint64_t y, int n) {
    const uint64_t both = x ^ y;
    return join(funnel_left(high(y), low(both), n), funnel_left(low(both), high(both), n));
}

/// Each of the first four is two shifts and two rotations of x. Rotating by 32 is free, so one rotation
/// serves for two terms when a shift takes it the rest of the way.
ADIT_DEVICE uint64_t s(int which, uint64_t x) {
    switch (which) {
        case 0: return xor3(both_right(x, rotate_left(x, 5), 1), x << 3, rotate_left(x, 37));
        case 1: return xor3(both_left(x, rotate_left(x, 11), 2), x >> 1, rotate_left(x, 43));
        case 2: return xor3(both_right(x, rotate_left(x, 21), 2), x << 1, rotate_left(x, 53));
        case 3: {
            const uint64_t turned = rotate_left(x, 60);
            const uint64_t both = x ^ (turned & ~uint64_t{0} >> 4);
            const uint64_t shifts =
                join(funnel_left(high(turned), low(both), 2), funnel_left(low(both), high(both), 2));
            return xor3(shifts, swap_halves(turned), rotate_left(x, 59));
        }
        default: return x >> (which - 3) ^ x;
    }
}

template <uint32_t varying>
ADIT_DEVICE void f0(const Words& m, const Words& h, QuadPipe& q) {
    // The words of m ^ h that each W adds, and those that it subtracts, a bit for each.
    constexpr uint32_t added[16] = {0x6420, 0x4840, 0x8281, 0x2101, 0x0206, 0x8408, 0x2010, 0x0002,
                                    0x2004, 0x4041, 0x8100, 0x0300, 0x040a, 0x0c94, 0x0108, 0x3000};
    constexpr uint32_t subtracted[16] = {0x0080, 0x8100, 0x1000, 0x0402, 0x4800, 0x1004, 0x0809, 0x5030,
                                         0x8060, 0x0088, 0x0092, 0x0025, 0x0240, 0x0000, 0x1820, 0x0250};
    ADIT_UNROLL
    for (int i = 0; i < 16; ++i) {
        SplitSum<uint64_t> w;
        ADIT_UNROLL
        for (int k = 0; k < 16; ++k) {
            if ((added[i] >> k & 1) != 0) w.add(m[k] ^ h[k], varying >> k & 1);
            if ((subtracted[i] >> k & 1) != 0) w.subtract(m[k] ^ h[k], varying >> k & 1);
        }
        q.word[i] = s(i % 5, w.total()) + h[(i + 1) % 16];
        q.varies[i] = w.varies();
    }
}

template <uint32_t varying>
ADIT_DEVICE SplitSum<uint64_t> add_element(const Words& m, const Words& h, int j) {
    const auto rotated = [&](int i) { return rotate_left(m[i % 16], i % 16 + 1); };
    const auto varies = [](int i) { return (varying >> (i % 16) & 1) != 0; };
    SplitSum<uint64_t> sum;
    sum.add(uint64_t{0x0555555555555555} * (j + 16), false);
    sum.add(rotated(j), varies(j));
    sum.add(rotated(j + 3), varies(j + 3));
    sum.subtract(rotated(j + 10), varies(j + 10));
    SplitSum<uint64_t> element;
    element.add(sum.total() ^ h[(j + 7) % 16], sum.varies());
    return element;
}

template <uint32_t varying>
ADIT_DEVICE void f1(const Words& m, const Words& h, QuadPipe& q) {
    ADIT_UNROLL
    for (int j = 0; j < 2; ++j) {
        SplitSum<uint64_t> sum = add_element<varying>(m, h, j);
        ADIT_UNROLL
        for (int k = 0; k < 16; ++k) {
            sum.add(s((k + 1) % 4, q.word[j + k]), q.varies[j + k]);
        }
        q.word[16 + j] = sum.total();
        q.varies[16 + j] = true;
    }

    // Seven terms of each sum are not rotated, and six of them come back two steps later: a sliding window.
    uint64_t window[2] = {};
    constexpr int turns[7] = {5, 11, 27, 32, 37, 43, 53};
    const auto varying_part = [&](int i) { return q.varies[i] ? q.word[i] : 0; };
    ADIT_UNROLL
    for (int j = 2; j < 16; ++j) {
        SplitSum<uint64_t> sum = add_element<varying>(m, h, j);
        ADIT_UNROLL
        for (int k = 0; k < 7; ++k) {
            const int plain = j + 2 * k;
            if (!q.varies[plain]) sum.add(q.word[plain], false);
            if (j < 4 || k == 6) window[j % 2] += varying_part(plain);
            sum.add(rotate_left(q.word[plain + 1], turns[k]), q.varies[plain + 1]);
        }
        if (j >= 4) window[j % 2] -= varying_part(j - 2);
        sum.add(window[j % 2], true);
        sum.add(s(4, q.word[j + 14]), true);
        sum.add(s(5, q.word[j + 15]), true);
        q.word[16 + j] = sum.total();
        q.varies[16 + j] = true;
    }
}

/// Left by a positive count, right by a negative one.
ADIT_DEVICE uint64_t shifted(uint64_t x, int n) {
    return n >= 0 ? x << n : x >> -n;
}

ADIT_DEVICE Words f2(const Words& m, const uint64_t (&q)[32]) {
    constexpr int xh_shift[8] = {5, -7, -5, -1, -3, 6, -4, -11};
    constexpr int q_shift[8] = {-5, 8, 5, 5, 0, -6, 6, 2};
    constexpr int xl_shift[8] = {8, -6, 6, 4, -3, -4, -7, -2};
    const uint64_t xl = q[16] ^ q[17] ^ q[18] ^ q[19] ^ q[20] ^ q[21] ^ q[22] ^ q[23];
    const uint64_t xh = xl ^ q[24] ^ q[25] ^ q[26] ^ q[27] ^ q[28] ^ q[29] ^ q[30] ^ q[31];
    Words h;
    ADIT_UNROLL
    for (int i = 0; i < 8; ++i) {
        h[i] = (shifted(xh, xh_shift[i]) ^ shifted(q[16 + i], q_shift[i]) ^ m[i]) + (xl ^ q[24 + i] ^ q[i]);
    }
    ADIT_UNROLL
    for (int i = 0; i < 8; ++i) {
        h[8 + i] = rotate_left(h[(i + 4) % 8], 9 + i) + (xh ^ q[24 + i] ^ m[8 + i]) +
                   (shifted(xl, xl_shift[i]) ^ q[16 + (i + 7) % 8] ^ q[8 + i]);
    }
    return h;
}

template <uint32_t varying>
ADIT_DEVICE Words compress(const Words& m, uint64_t chain_start, uint64_t chain_step) {
    Words h;
    ADIT_UNROLL
    for (int i = 0; i < 16; ++i) h[i] = chain_start + i * chain_step;
    QuadPipe q;
    f0<varying>(m, h, q);
    f1<varying>(m, h, q);
    return f2(m, q.word);
}

}  // namespace bmw512_detail

/// `varying` has a bit for each word of the message that changes with the nonce.
template <uint32_t varying = 0xff, size_t words>
ADIT_DEVICE Digest bmw512(const std::array<uint64_t, words>& message) {
    static_assert(words < 15, "the message and its padding must fit one block");
    using namespace bmw512_detail;
    Words m = {};
    ADIT_UNROLL
    for (size_t i = 0; i < words; ++i) m[i] = message[i];
    m[words] = 0x80;
    m[15] = 64 * words;

    m = compress<varying>(m, 0x8081828384858687, 0x0808080808080808);
    m = compress<0xffff>(m, 0xaaaaaaaaaaaaaaa0, 1);
    return {m[8], m[9], m[10], m[11], m[12], m[13], m[14], m[15]};
}

}  // namespace adit::kernels
