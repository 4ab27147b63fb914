#include "algo/octopus/reference/octopus.hpp"

#include <bit>
#include <numeric>

#include "algo/dag/reference/epoch.hpp"

namespace adit::algo::octopus {
namespace {

constexpr uint64_t p = 1'032'193;
/// The nonces that share a polynomial, and the coefficients and the points of each.
constexpr size_t group = 32;

using SipState = std::array<uint64_t, 4>;
using Coefficients = std::array<uint32_t, group * group>;
using Values = std::array<uint32_t, group>;

SipState state_of(const Hash256& header_hash) {
    SipState v{};
    for (size_t i = 0; i < v.size(); ++i) v[i] = load_le<uint64_t>(&header_hash[8 * i]);
    return v;
}

void sip_rounds(SipState& v, int rounds) {
    for (int i = 0; i < rounds; ++i) {
        v[0] += v[1];
        v[2] += v[3];
        v[1] = std::rotl(v[1], 13) ^ v[0];
        v[3] = std::rotl(v[3], 16) ^ v[2];
        v[0] = std::rotl(v[0], 32);
        v[2] += v[1];
        v[0] += v[3];
        v[1] = std::rotl(v[1], 17) ^ v[2];
        v[3] = std::rotl(v[3], 21) ^ v[0];
        v[2] = std::rotl(v[2], 32);
    }
}

/// To a primitive root of p.
uint64_t remap(uint64_t word) {
    uint64_t exponent = word % (p - 2) + 1;
    while (std::gcd(exponent, p - 1) > 1) exponent /= std::gcd(exponent, p - 1);
    uint64_t result = 1;
    for (uint64_t base = 11; exponent > 0; exponent /= 2, base = base * base % p) {
        if (exponent % 2 == 1) result = result * base % p;
    }
    return result;
}

Coefficients coefficients_of(const dag::Input& input) {
    Coefficients d{};
    for (size_t member = 0; member < group; ++member) {
        const uint64_t nonce = input.nonce / group * group + member;
        SipState v = state_of(input.header_hash);
        v[3] ^= nonce;
        sip_rounds(v, 2);
        v[0] ^= nonce;
        v[2] ^= 0xff;
        sip_rounds(v, 4);
        for (size_t j = 0; j < group; ++j) {
            sip_rounds(v, 1);
            d[group * j + member] = static_cast<uint32_t>(v[0] ^ v[1] ^ v[2] ^ v[3]) % p;
        }
    }
    return d;
}

/// By Horner's rule, at all of the nonce's points side by side.
Values values_of(const dag::Input& input) {
    const Coefficients d = coefficients_of(input);
    const std::vector<uint32_t> x = points_of(input.header_hash);
    Values y{};
    for (size_t j = d.size(); j-- > 0;) {
        for (size_t i = 0; i < group; ++i)
            y[i] = static_cast<uint32_t>((uint64_t{y[i]} * x[group * i + input.nonce % group] + d[j]) % p);
    }
    return y;
}

}  // namespace

dag::Shape shape_of_stage(uint32_t stage) {
    return {.seed = dag::Epoch{stage, stage}.seed(),
            .rows = dag::largest_prime_under((1U << 18) + (stage << 10)),
            .pages = 2 * dag::largest_prime_under((1U << 24) + (stage << 16)),
            .parents = 256};
}

std::vector<uint32_t> points_of(const Hash256& header_hash) {
    SipState v = state_of(header_hash);
    const uint64_t a = remap(v[0]);
    const uint64_t b = remap(v[1]);
    while (b * b % p == 4 * a * remap(v[2]) % p) ++v[2];
    const uint64_t c = remap(v[2]);
    const uint64_t w = remap(v[3]);

    std::vector<uint32_t> points(group * group);
    uint64_t w_to_k = 1;
    for (uint32_t& point : points) {
        point = static_cast<uint32_t>((a * w_to_k * w_to_k + b * w_to_k + c) % p);
        w_to_k = w_to_k * w % p;
    }
    return points;
}

Hash256 hash(const dag::Dataset& dataset, const dag::Input& input) {
    using dag::fnv;
    const Values y = values_of(input);
    uint64_t z = 0;
    for (const uint32_t value : y) z = z * 0x01000193 ^ value;

    Bytes first(input.header_hash.begin(), input.header_hash.end());
    first.resize(first.size() + sizeof z);
    store_le(&first[sizeof(Hash256)], z);
    const Hash512 seed = keccak512(first);
    const dag::Item s = dag::words_of<16>(seed);
    std::array<uint32_t, 64> m{};
    for (size_t word = 0; word < m.size(); ++word) m[word] = s[word % s.size()];

    for (uint32_t i = 0; i < y.size(); ++i) {
        const uint32_t number = fnv(s[0] ^ i ^ y[i], m[i]) % (dataset.pages() / 2);
        const std::vector page = dataset.words_of_items(4 * number, 4);
        for (size_t word = 0; word < m.size(); ++word) m[word] = fnv(m[word], page[word]);
    }

    const auto fold = [&m](size_t i) { return fnv(fnv(fnv(m[i], m[i + 1]), m[i + 2]), m[i + 3]); };
    std::array<uint32_t, 8> mix{};
    for (size_t k = 0; k < mix.size(); ++k) mix[k] = fnv(fold(4 * k), fold(32 + 4 * k));
    Bytes last(seed.begin(), seed.end());
    append(last, dag::bytes_of(mix));
    return keccak256(last);
}

}  // namespace adit::algo::octopus
