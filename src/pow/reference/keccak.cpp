#include <bit>

#include "pow/reference/padding.hpp"
#include "pow/reference/primitives.hpp"

// A light cache takes millions of permutations, which are several times faster without their inner loops.
#define UNROLLED _Pragma("GCC unroll 25")

namespace adit::pow {
namespace {

/// Lane (x, y) is at x + 5y.
template <class Lane>
using State = std::array<Lane, 25>;

constexpr size_t lane(size_t x, size_t y) {
    return x % 5 + 5 * (y % 5);
}

/// Each round takes the next seven bits of a shift register.
constexpr std::array<uint64_t, 24> round_constants = [] {
    std::array<uint64_t, 24> constants{};
    unsigned shift_register = 1;
    for (uint64_t& constant : constants) {
        for (int j = 0; j < 7; ++j) {
            constant ^= uint64_t{shift_register & 1} << ((1 << j) - 1);
            shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
        }
    }
    return constants;
}();

template <class Lane>
[[gnu::always_inline]] inline void theta(State<Lane>& a) {
    std::array<Lane, 5> parity{};
    UNROLLED
    for (size_t i = 0; i < 25; ++i) parity[i % 5] ^= a[i];
    UNROLLED
    for (size_t i = 0; i < 25; ++i) a[i] ^= parity[(i + 4) % 5] ^ std::rotl(parity[(i + 1) % 5], 1);
}

template <class Lane>
[[gnu::always_inline]] inline void rho_and_pi(State<Lane>& a) {
    size_t x = 1;
    size_t y = 0;
    Lane moving = a[lane(x, y)];
    UNROLLED
    for (int t = 0; t < 24; ++t) {
        const size_t next_y = (2 * x + 3 * y) % 5;
        x = y;
        y = next_y;
        const Lane displaced = a[lane(x, y)];
        a[lane(x, y)] = std::rotl(moving, (t + 1) * (t + 2) / 2);
        moving = displaced;
    }
}

template <class Lane>
[[gnu::always_inline]] inline void chi(State<Lane>& a) {
    const State<Lane> b = a;
    UNROLLED
    for (size_t i = 0; i < 25; ++i) a[i] ^= ~b[lane(i + 1, i / 5)] & b[lane(i + 2, i / 5)];
}

template <class Lane>
State<Lane> keccak_f(State<Lane> a) {
    constexpr size_t rounds = 12 + 2 * std::countr_zero(8 * sizeof(Lane));
    for (size_t round = 0; round < rounds; ++round) {
        theta(a);
        rho_and_pi(a);
        chi(a);
        a[0] ^= static_cast<Lane>(round_constants[round]);
    }
    return a;
}

template <size_t digest_size>
std::array<uint8_t, digest_size> keccak(ByteView message) {
    constexpr size_t rate = sizeof(State<uint64_t>) - 2 * digest_size;
    State<uint64_t> a{};
    static_assert(std::endian::native == std::endian::little);
    auto* bytes = reinterpret_cast<uint8_t*>(a.data());
    for (; message.size() >= rate; message = message.subspan(rate)) {
        for (size_t i = 0; i < rate; ++i) bytes[i] ^= message[i];
        a = keccak_f(a);
    }
    for (size_t i = 0; i < message.size(); ++i) bytes[i] ^= message[i];
    bytes[message.size()] ^= 0x01;
    bytes[rate - 1] ^= 0x80;
    return leading_le_bytes<digest_size>(keccak_f(a));
}

}  // namespace

Hash256 keccak256(ByteView message) {
    return keccak<32>(message);
}

Hash512 keccak512(ByteView message) {
    return keccak<64>(message);
}

std::array<uint32_t, 25> keccak_f800(const std::array<uint32_t, 25>& state) {
    return keccak_f(state);
}

}  // namespace adit::pow
