// Word arithmetic for code that compiles for the card and for the host. PTX hides in such functions.
//
// Since Volta a multiprocessor has two integer pipes: one for logic, shifts and additions, and one for
// multiplications. Hash code fills the first, so it pays to move work to the second. On an H100 a 32-bit
// multiply-add there costs about 0.3 of a slot on the first pipe, and a wide or high product a whole slot,
// which leaves nothing to gain from 64-bit additions or rotations by multiplying.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define ADIT_DEVICE __device__ __forceinline__
#define ADIT_TABLE static __constant__ const
#define ADIT_UNROLL _Pragma("unroll")
#define ADIT_ROLLED _Pragma("unroll 1")
#else
#define ADIT_DEVICE [[gnu::always_inline]] inline
#define ADIT_TABLE inline constexpr
#define ADIT_ROLLED
#ifdef __SANITIZE_ADDRESS__
#define ADIT_UNROLL
#else
#define ADIT_UNROLL _Pragma("GCC unroll 64")
#endif
#endif

// Compiled for a card, real or emulated: there are warps and shared memory.
#ifdef CUDART_VERSION
#define ADIT_FOR_CARD
#endif

namespace adit::kernels {

/// Of 512 and of 256 bits: their bytes as little-endian words.
using Digest = std::array<uint64_t, 8>;
using Digest256 = std::array<uint64_t, 4>;

#ifdef __CUDACC__

// Not const: a compiler that knew this factor would turn the product back into an addition.
static __constant__ uint32_t opaque_one = 1;

/// a + b on the multiply pipe. Pascal has none, and would spend three instructions on the product.
ADIT_DEVICE uint32_t add_by_multiplying(uint32_t a, uint32_t b) {
#if __CUDA_ARCH__ >= 700
    asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(a) : "r"(b), "r"(opaque_one));
    return a;
#else
    return a + b;
#endif
}

/// The high word of (high, low) << n.
ADIT_DEVICE uint32_t funnel_left(uint32_t low, uint32_t high, int n) {
    return __funnelshift_l(low, high, n);
}

/// Each nibble of `selector` picks one of the eight bytes of (high, low).
ADIT_DEVICE uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector) {
    return __byte_perm(low, high, selector);
}

/// Byte `n` of x, times a scale below 256, plus a base: a table's address in one step on the multiply pipe.
ADIT_DEVICE uint32_t scale_byte(uint32_t x, int n, uint32_t scale, uint32_t base) {
    return __dp4a(x, scale << (8 * n), base);
}

/// The products of the bytes of a and b, added to a base, on the multiply pipe.
ADIT_DEVICE uint32_t dot_product(uint32_t a, uint32_t b, uint32_t base) {
    return __dp4a(a, b, base);
}

/// The same where the bytes of b are signed.
ADIT_DEVICE uint32_t dot_with_signed(uint32_t a, uint32_t b, uint32_t base) {
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(base) : "r"(a), "r"(b));
    return base;
}

/// The same where all bytes are signed.
ADIT_DEVICE uint32_t signed_dot_product(uint32_t a, uint32_t b, uint32_t base) {
    return __dp4a(static_cast<int>(a), static_cast<int>(b), static_cast<int>(base));
}

/// Has a value worked out here, and not where it is used.
ADIT_DEVICE uint32_t settled(uint32_t x) {
    asm volatile("" : "+r"(x));
    return x;
}

/// Written in C++, a sum with it or with a constant would be split into more steps.
ADIT_DEVICE uint64_t wide_product(uint32_t a, uint32_t b) {
    uint64_t product;
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
    return product;
}

/// In two steps, which the compiler would regroup with its neighbours into more.
ADIT_DEVICE uint64_t add3(uint64_t a, uint64_t b, uint64_t c) {
    asm("{ .reg .u64 sum; add.u64 sum, %0, %1; add.u64 %0, sum, %2; }" : "+l"(a) : "l"(b), "l"(c));
    return a;
}

ADIT_DEVICE uint32_t high_product(uint32_t a, uint32_t b) {
    return __umulhi(a, b);
}

ADIT_DEVICE uint32_t count_ones(uint32_t x) {
    return __popc(x);
}

/// A rotation by n modulo 32, where n is not known beforehand.
ADIT_DEVICE uint32_t turn_right(uint32_t x, uint32_t n) {
    return __funnelshift_r(x, x, n);
}

/// Any function of three bits, given by its truth table: the function of 0xf0, 0xcc and 0xaa.
template <uint8_t table>
ADIT_DEVICE uint32_t logic3(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(uint32_t{table}));
    return result;
}

ADIT_DEVICE uint64_t join(uint32_t low, uint32_t high) {
    uint64_t word;
    asm("mov.b64 %0, {%1, %2};" : "=l"(word) : "r"(low), "r"(high));
    return word;
}

#else

ADIT_DEVICE uint32_t add_by_multiplying(uint32_t a, uint32_t b) {
    return a + b;
}

ADIT_DEVICE uint64_t join(uint32_t low, uint32_t high) {
    return uint64_t{high} << 32 | low;
}

ADIT_DEVICE uint32_t funnel_left(uint32_t low, uint32_t high, int n) {
    return static_cast<uint32_t>(join(low, high) << n >> 32);
}

ADIT_DEVICE uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector) {
    const auto byte = [&](int i) {
        return static_cast<uint32_t>(join(low, high) >> (8 * (selector >> (4 * i) & 7)) & 0xff) << (8 * i);
    };
    return byte(0) | byte(1) | byte(2) | byte(3);
}

ADIT_DEVICE uint32_t scale_byte(uint32_t x, int n, uint32_t scale, uint32_t base) {
    return (x >> (8 * n) & 0xff) * scale + base;
}

template <class ByteOfA = uint8_t, class ByteOfB = uint8_t>
ADIT_DEVICE uint32_t dot_product(uint32_t a, uint32_t b, uint32_t base) {
    const auto product = [=](int shift) {
        return static_cast<uint32_t>(static_cast<ByteOfA>(a >> shift) * static_cast<ByteOfB>(b >> shift));
    };
    return base + product(0) + product(8) + product(16) + product(24);
}

ADIT_DEVICE uint32_t dot_with_signed(uint32_t a, uint32_t b, uint32_t base) {
    return dot_product<uint8_t, int8_t>(a, b, base);
}

ADIT_DEVICE uint32_t signed_dot_product(uint32_t a, uint32_t b, uint32_t base) {
    return dot_product<int8_t, int8_t>(a, b, base);
}

ADIT_DEVICE uint32_t settled(uint32_t x) {
    return x;
}

ADIT_DEVICE uint64_t wide_product(uint32_t a, uint32_t b) {
    return uint64_t{a} * b;
}

ADIT_DEVICE uint64_t add3(uint64_t a, uint64_t b, uint64_t c) {
    return a + b + c;
}

ADIT_DEVICE uint32_t high_product(uint32_t a, uint32_t b) {
    return static_cast<uint32_t>(uint64_t{a} * b >> 32);
}

ADIT_DEVICE uint32_t count_ones(uint32_t x) {
    return std::popcount(x);
}

ADIT_DEVICE uint32_t turn_right(uint32_t x, uint32_t n) {
    return std::rotr(x, static_cast<int>(n % 32));
}

template <uint8_t table>
ADIT_DEVICE uint32_t logic3(uint32_t a, uint32_t b, uint32_t c) {
    const auto entry = [](int row) { return 0U - (table >> row & 1U); };
    const auto choose = [](uint32_t by, uint32_t set, uint32_t clear) { return (by & set) | (~by & clear); };
    return choose(a, choose(b, choose(c, entry(7), entry(6)), choose(c, entry(5), entry(4))),
                  choose(b, choose(c, entry(3), entry(2)), choose(c, entry(1), entry(0))));
}

#endif

/// The operands from which a truth table for `logic3` is written.
inline constexpr unsigned in_a = 0xf0, in_b = 0xcc, in_c = 0xaa;

ADIT_DEVICE uint32_t low(uint64_t x) {
    return static_cast<uint32_t>(x);
}

ADIT_DEVICE uint32_t high(uint64_t x) {
    return static_cast<uint32_t>(x >> 32);
}

ADIT_DEVICE uint32_t swap_bytes(uint32_t x) {
    return pick_bytes(x, 0, 0x0123);
}

ADIT_DEVICE uint64_t swap_bytes(uint64_t x) {
    return join(swap_bytes(high(x)), swap_bytes(low(x)));
}

ADIT_DEVICE uint64_t swap_halves(uint64_t x) {
    return join(high(x), low(x));
}

ADIT_DEVICE uint32_t xor3(uint32_t a, uint32_t b, uint32_t c) {
    return logic3<in_a ^ in_b ^ in_c>(a, b, c);
}

ADIT_DEVICE uint64_t xor3(uint64_t a, uint64_t b, uint64_t c) {
    return join(xor3(low(a), low(b), low(c)), xor3(high(a), high(b), high(c)));
}

/// n is from 1 to 31.
ADIT_DEVICE uint32_t rotate_right(uint32_t x, int n) {
    return funnel_left(x, x, 32 - n);
}

/// n is taken modulo 32.
ADIT_DEVICE uint32_t rotate_left(uint32_t x, int n) {
    return n % 32 == 0 ? x : funnel_left(x, x, n % 32);
}

/// n is from 0 to 63.
ADIT_DEVICE uint64_t rotate_left(uint64_t x, int n) {
    if (n >= 32) x = swap_halves(x);
    n %= 32;
    return n == 0 ? x : join(funnel_left(high(x), low(x), n), funnel_left(low(x), high(x), n));
}

}  // namespace adit::kernels
