// The exact permutation, for the host and the card. The fast kernels are derived from its steps.
#pragma once

#include "quantus/constants.hpp"

namespace adit::kernels::quantus {

__extension__ using Wide = unsigned __int128;

/// Below the prime. 2^64 is 2^32 - 1 there, and 2^96 is -1.
constexpr uint64_t reduce(Wide x) {
    constexpr uint64_t overflow = 0xffffffff;
    const auto bottom = static_cast<uint64_t>(x);
    const auto top = static_cast<uint64_t>(x >> 96);
    const uint64_t middle = static_cast<uint32_t>(x >> 64) * overflow;
    const uint64_t sum = bottom - top - (bottom < top ? overflow : 0) + middle;
    return sum < middle || sum >= prime ? sum + overflow : sum;
}

constexpr uint64_t add(uint64_t a, uint64_t b) {
    return reduce(Wide{a} + b);
}

/// `b` is below the prime.
constexpr uint64_t subtract(uint64_t a, uint64_t b) {
    return add(a, prime - b);
}

constexpr uint64_t multiply(uint64_t a, uint64_t b, uint64_t addend = 0) {
    return reduce(Wide{a} * b + addend);
}

constexpr uint64_t seventh_power(uint64_t x) {
    const uint64_t square = multiply(x, x);
    return multiply(multiply(square, square), multiply(square, x));
}

constexpr State outer_layer(const State& x) {
    std::array<Wide, lanes> mixed{};
    for (int i = 0; i < lanes; ++i) {
        const auto next = [&](int step) { return Wide{x[i / 4 * 4 + (i + step) % 4]}; };
        mixed[i] = 2 * next(0) + 3 * next(1) + next(2) + next(3);
    }
    State y{};
    for (int i = 0; i < lanes; ++i)
        y[i] = reduce(mixed[i] + mixed[i % 4] + mixed[4 + i % 4] + mixed[8 + i % 4]);
    return y;
}

constexpr State inner_layer(State x, const State& diagonal) {
    Wide total = 0;
    for (const uint64_t lane : x) total += lane;
    const uint64_t sum = reduce(total);
    for (int i = 0; i < lanes; ++i) x[i] = multiply(x[i], diagonal[i], sum);
    return x;
}

/// The card gets its constants as an argument.
constexpr State permute(State x, const RoundConstants& constants) {
    x = outer_layer(x);
    for (int round = 0; round < full_rounds; ++round) {
        for (int partial = 0; round == full_rounds / 2 && partial < partial_rounds; ++partial) {
            x[0] = seventh_power(add(x[0], constants.partial[partial]));
            x = inner_layer(x, constants.diagonal);
        }
        for (int i = 0; i < lanes; ++i) x[i] = seventh_power(add(x[i], constants.full[round][i]));
        x = outer_layer(x);
    }
    return x;
}

}  // namespace adit::kernels::quantus
