#include "algo/xelis/reference/xelishash.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "pow/reference/aes.hpp"
#include "pow/reference/blake3.hpp"

namespace adit::algo::xelis {
namespace {

static_assert(std::endian::native == std::endian::little, "the pad is read as words and as bytes");

using Wide = unsigned __int128;
using Pad = std::vector<uint64_t>;
using ChachaState = std::array<uint32_t, 16>;

std::span<uint8_t> bytes_of(Pad& pad) {
    return {reinterpret_cast<uint8_t*>(pad.data()), pad.size() * sizeof(uint64_t)};
}

void quarter_round(uint32_t& a, uint32_t& b, uint32_t& c, uint32_t& d) {
    d = std::rotl(d ^ (a += b), 16);
    b = std::rotl(b ^ (c += d), 12);
    d = std::rotl(d ^ (a += b), 8);
    b = std::rotl(b ^ (c += d), 7);
}

/// `iv` has 12 bytes, and `stream` whole blocks.
void chacha8(const Hash256& key, ByteView iv, std::span<uint8_t> stream) {
    ChachaState start{};
    std::memcpy(start.data(), "expand 32-byte k", 16);
    std::memcpy(&start[4], key.data(), key.size());
    std::memcpy(&start[13], iv.data(), iv.size());
    for (size_t offset = 0; offset < stream.size(); offset += sizeof start, ++start[12]) {
        ChachaState x = start;
        for (int round = 0; round < 8; round += 2) {
            quarter_round(x[0], x[4], x[8], x[12]);
            quarter_round(x[1], x[5], x[9], x[13]);
            quarter_round(x[2], x[6], x[10], x[14]);
            quarter_round(x[3], x[7], x[11], x[15]);
            quarter_round(x[0], x[5], x[10], x[15]);
            quarter_round(x[1], x[6], x[11], x[12]);
            quarter_round(x[2], x[7], x[8], x[13]);
            quarter_round(x[3], x[4], x[9], x[14]);
        }
        for (size_t i = 0; i < x.size(); ++i) x[i] += start[i];
        std::memcpy(&stream[offset], x.data(), sizeof x);
    }
}

void fill(Pad& pad, const Input& input) {
    constexpr size_t iv_bytes = 12;
    const Hash256 input_hash = blake3(input);
    Hash256 key = input_hash;
    ByteView iv = ByteView(input_hash).first(iv_bytes);
    const size_t quarter_bytes = bytes_of(pad).size() / 4;
    for (size_t piece = 0; piece < 4; ++piece) {
        Bytes message(key.begin(), key.end());
        append(message, ByteView(input).subspan(32 * piece));
        message.resize(64);
        key = blake3(message);
        const std::span<uint8_t> quarter = bytes_of(pad).subspan(piece * quarter_bytes, quarter_bytes);
        chacha8(key, iv, quarter);
        iv = quarter.last(iv_bytes);
    }
}

Wide combine(uint64_t high, uint64_t low) {
    return Wide{high} << 64 | low;
}

uint64_t rotl(uint64_t x, uint64_t n) {
    return std::rotl(x, static_cast<int>(n % 64));
}

uint64_t rotr(uint64_t x, uint64_t n) {
    return std::rotr(x, static_cast<int>(n % 64));
}

uint64_t murmur(uint64_t x) {
    x ^= x >> 55;
    x *= 0xff51afd7ed558ccd;
    x ^= x >> 32;
    x *= 0xc4ceb9fe1a85ec53;
    return x ^ x >> 15;
}

uint64_t& word_at(std::span<uint64_t> half, uint64_t seed) {
    return half[Wide{(seed ^ seed >> 33) * 0xff51afd7ed558ccd} * half.size() >> 64];
}

uint64_t aes_result(uint64_t a, uint64_t b) {
    AesBlock key;
    AesBlock block;
    std::memcpy(key.data(), "xelishash-pow-v3", sizeof key);
    std::memcpy(block.data(), std::array{b, a}.data(), sizeof block);
    const auto [first, second] = std::bit_cast<std::array<uint64_t, 2>>(aes_round(block, key));
    return ~(first ^ second);
}

void walk(Pad& pad) {
    const std::span<uint64_t> half_a = std::span(pad).first(pad.size() / 2);
    const std::span<uint64_t> half_b = std::span(pad).last(pad.size() / 2);
    uint64_t address_a = half_b.back();
    uint64_t address_b = half_a.back() >> 32;
    uint64_t r = 0;
    for (uint64_t i = 0; i < 2; ++i) {
        const uint64_t first = word_at(half_a, address_a);
        uint64_t result = aes_result(first, word_at(half_b, first ^ address_b));
        for (uint64_t j = 0; j < half_a.size(); ++j) {
            const uint64_t a = word_at(half_a, result);
            const uint64_t b = word_at(half_b, a ^ ~rotr(result, r));
            const uint64_t c = pad[r];
            if (++r == pad.size()) r = 0;

            const uint64_t v = operation(a, b, c, result, i, j, r);
            const uint64_t seed = v ^ result;
            result = rotl(seed, r);
            const uint64_t t = result ^ word_at((murmur(v) >> 58 & 1) != 0 ? half_b : half_a, seed);
            uint64_t& x = word_at(half_a, t ^ result ^ 0x9e3779b97f4a7c15);
            const auto place_of_x = static_cast<uint64_t>(&x - half_a.data());
            word_at(half_b, place_of_x ^ ~result ^ 0xd2b74407b1ce6e93) ^= x ^ rotr(t, i + j);
            x = t;
        }
        address_a = modular_power(address_a, address_b, result);
        address_b = integer_root(result) * (r + 1) * integer_root(address_a);
    }
}

}  // namespace

/// The products wrap at the top, and the chain depends on that.
uint64_t integer_root(uint64_t x) {
    const auto near = static_cast<uint64_t>(std::sqrt(static_cast<double>(x)));
    if (near * near > x) return near - 1;
    return (near + 1) * (near + 1) <= x ? near + 1 : near;
}

uint64_t modular_power(uint64_t base, uint64_t exponent, uint64_t modulus) {
    if (modulus == 0) return 0;  // the chain's code fails here, once in 2^63 hashes
    uint64_t power = 1;
    for (; exponent > 0; exponent >>= 1) {
        if ((exponent & 1) != 0) power = Wide{power} * base % modulus;
        base = Wide{base} * base % modulus;
    }
    return power;
}

uint64_t operation(uint64_t a, uint64_t b, uint64_t c, uint64_t result, uint64_t i, uint64_t j, uint64_t r) {
    switch (rotl(result, c) % 16) {
        case 0: return combine(a + i, integer_root(b + j)) % (murmur(c ^ result ^ i ^ j) | 1);
        case 1: return rotl((c + i) % integer_root(b | 2), i + j) * integer_root(a + j);
        case 2: return (integer_root(a + i) * integer_root(c + j)) ^ (b + i + j);
        case 3: return (a + b) * c;
        case 4: return (b - c) * a;
        case 5: return c - a + b;
        case 6: return a - b + c;
        case 7: return b * c + a;
        case 8: return c * a + b;
        case 9: return a * b * c;
        case 10: return combine(a, b) % (c | 1);
        case 11: {
            const Wide n = combine(b, c);
            const Wide d = combine(rotl(result, r), a | 2);
            return d > n ? c : n % d;
        }
        case 12: return combine(c, a) / (b | 4);
        case 13: {
            const Wide n = combine(rotl(result, r), b);
            const Wide d = combine(a, c | 8);
            return n > d ? n / d : a ^ b;
        }
        case 14: return combine(b, a) * c >> 64;
        default: return combine(a, c) * combine(rotr(result, r), b) >> 64;
    }
}

Hash256 pow_hash(const Input& input, uint32_t chunks) {
    Pad pad(size_t{chunks} * 1024 / sizeof(uint64_t));
    fill(pad, input);
    walk(pad);
    return blake3(bytes_of(pad));
}

}  // namespace adit::algo::xelis
