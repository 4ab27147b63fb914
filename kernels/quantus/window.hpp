// The partial rounds are linear but for one power each. So what goes into a power, and each lane at their
// end, is a sum of constants times values that came before: a product of byte matrices.
//
// A *window* of twelve slots has those values, two to a slot. It starts with the lanes in its first six
// slots. Each round then stores what went into its power and what came out, from the last slot down and round
// again. What a round overwrites follows from the rest, since the state has only twelve lanes.
#pragma once

#include <vector>

#include "quantus/constants.hpp"

namespace adit::kernels::quantus {

inline constexpr int window_slots = 12;

/// One product takes a *tile* of two slots.
inline constexpr int window_tiles = window_slots / 2;

/// One for each round, and then one for each lane.
inline constexpr int window_sums = partial_rounds + lanes;

constexpr int slot_of_round(int round) {
    return window_slots - 1 - round % window_slots;
}

/// Each round makes one more of the first lanes needless, so the early sums leave out some tiles.
constexpr bool reads_tile(int sum, int tile) {
    return 4 * tile < lanes - sum || 2 * tile + 1 >= window_slots - sum;
}

/// The right-hand matrices of two products, as the 32 lanes of a warp hold them. Column c gives byte
/// `byte_of_column(c)` of the sum.
using MatrixPair = std::array<std::array<uint32_t, 4>, 32>;
inline constexpr int matrix_pairs = window_sums * window_tiles / 2;

/// So that the halves with the weights 1 and 2^32 arrive in neighbouring registers.
constexpr int byte_of_column(int column) {
    return (column & 1) | (column & 2) << 1 | (column & 4) >> 1;
}

/// In the order of their use. The outer layer before the partial rounds is part of them.
std::vector<MatrixPair> window_matrices();

}  // namespace adit::kernels::quantus
