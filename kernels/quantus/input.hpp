// An input, and the nonce of 64 bytes that each of a worker's numbers stands for.
#pragma once

#include "quantus/constants.hpp"

namespace adit::kernels::quantus {

/// The mining hash and a nonce as little-endian words, and then a word that names the walk.
using Input = std::array<uint32_t, 25>;

/// The last 32 bytes of a nonce, which are all that a walk changes.
using Tail = std::array<uint32_t, 8>;
inline constexpr int tail_word = 16;

enum Walk : uint8_t {
    counting,    ///< The number is the last four bytes of the nonce, big-endian.
    along_lines  ///< For mining: the first outer layer leaves ten lanes as they are. So does any other value.
};

constexpr Walk walk_of(const Input& input) {
    return input.back() == counting ? counting : along_lines;
}

/// No word may wrap on a line, so the top bits of a number choose one of several.
inline constexpr uint32_t points_on_line = 1U << 27;

/// A step adds this to lane 0 after the first outer layer, and takes it from lane 4.
inline constexpr uint32_t lane_step = 35;

constexpr Tail point_on_line(uint32_t number) {
    const uint32_t on = number % points_on_line;
    const uint32_t back = points_on_line - on;
    return {
        4 * back + number / points_on_line, 17 * on, 11 * back, 3 * on, 4 * on, 17 * back, 11 * on, 3 * back};
}

constexpr Tail tail_of(const Input& input, uint32_t number) {
    if (walk_of(input) == along_lines) return point_on_line(number);
    Tail tail{};
    for (int i = 0; i < 7; ++i) tail[i] = input[tail_word + i];
    tail[7] = number << 24 | (number & 0xff00) << 8 | (number >> 8 & 0xff00) | number >> 24;
    return tail;
}

}  // namespace adit::kernels::quantus
