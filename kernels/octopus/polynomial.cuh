// A block evaluates the polynomials of eight groups of nonces. Each group's 1,024 numbers are a square in
// shared memory, and each factor of tables.cuh transforms its rows or its columns in place.
#pragma once

#include <utility>

#include "octopus/tables.cuh"

namespace adit::kernels::octopus {

/// A warp has a group.
inline constexpr uint32_t threads = vectors_at_once * warp_size;
/// Of each warp. The walk needs all of it.
inline constexpr uint32_t shared_words = 48 * warp_size;

/// A nonce's 32 coefficients or values: a column of its group's square.
using Column = std::array<uint32_t, side>;

namespace polynomial_detail {

/// With these, no access has a bank conflict.
inline constexpr uint32_t row_stride = side + 1;
inline constexpr uint32_t square_stride = shared_words + 4;

ADIT_DEVICE void sip_round(Digest256& v) {
    v[0] += v[1];
    v[2] += v[3];
    v[1] = rotate_left(v[1], 13) ^ v[0];
    v[3] = rotate_left(v[3], 16) ^ v[2];
    v[0] = swap_halves(v[0]) + v[3];
    v[2] += v[1];
    v[1] = rotate_left(v[1], 17) ^ v[2];
    v[3] = rotate_left(v[3], 21) ^ v[0];
    v[2] = swap_halves(v[2]);
}

/// Each warp takes four lines of all eight squares. `matrix_stride` is 0 where all lines have one matrix.
template <class Multiplier, uint32_t line_stride, uint32_t stride>
ADIT_DEVICE void transform_lines(const Matrix* d_matrices, uint32_t matrix_stride) {
    constexpr uint32_t lines = side / vectors_at_once;
    const uint32_t first = threadIdx.x / warp_size * lines;
    ADIT_ROLLED
    for (uint32_t i = 0; i < lines; ++i) {
        transform<Multiplier, square_stride, stride>(d_matrices[(first + i) * matrix_stride],
                                                     shared_memory<uint32_t>() + (first + i) * line_stride);
    }
    __syncthreads();
}

}  // namespace polynomial_detail

/// Under twice the prime.
ADIT_DEVICE Column coefficients_of(Digest256 v, uint64_t nonce) {
    using polynomial_detail::sip_round;
    v[3] ^= nonce;
    sip_round(v);
    sip_round(v);
    v[0] ^= nonce;
    v[2] ^= 0xff;
    ADIT_UNROLL
    for (int i = 0; i < 4; ++i) sip_round(v);
    Column coefficients;
    ADIT_UNROLL
    for (uint32_t& coefficient : coefficients) {
        sip_round(v);
        coefficient = reduce_partly(low(v[0] ^ v[1] ^ v[2] ^ v[3]));
    }
    return coefficients;
}

/// Whole blocks call it. Until its first barrier, and after its last, a warp uses only its own shared memory.
template <class Multiplier>
ADIT_DEVICE Column evaluate(Column held, const HalfTables* d_tables) {
    using namespace polynomial_detail;
    uint32_t* column = shared_memory<uint32_t>() + threadIdx.x / warp_size * square_stride + lane_number();
    ADIT_UNROLL
    for (uint32_t i = 0; i < side; ++i) column[i * row_stride] = held[i];

    ADIT_ROLLED
    for (uint32_t half = 0;; ++half) {
        __syncthreads();
        transform_lines<Multiplier, row_stride, 1>(&d_tables[half].to_nodes, 0);
        transform_lines<Multiplier, 1, row_stride>(d_tables[half].to_runs, 1);
        transform_lines<Multiplier, row_stride, 1>(d_tables[half].to_points, 1);
        if (half == 1) break;
        // The coefficients go in again, and the first half's share waits in their registers.
        ADIT_UNROLL
        for (uint32_t i = 0; i < side; ++i) held[i] = std::exchange(column[i * row_stride], held[i]);
    }

    ADIT_UNROLL
    for (uint32_t i = 0; i < side; ++i) held[i] = reduce_fully(held[i] + column[i * row_stride]);
    __syncwarp();
    return held;
}

}  // namespace adit::kernels::octopus
