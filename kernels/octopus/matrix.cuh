// A warp multiplies a 32 x 32 matrix by eight vectors, modulo the prime. Numbers are cut into three bytes,
// their limbs, so that it takes nine products of byte matrices.
#pragma once

#include "cuda/tensor_core.cuh"
#include "cuda/warp.cuh"
#include "octopus/field.cuh"

namespace adit::kernels::octopus {

inline constexpr uint32_t side = 32;
inline constexpr uint32_t vectors_at_once = 8;
inline constexpr uint32_t limbs = 3;
inline constexpr uint32_t tiles = 2;  ///< Of 16 rows.

/// In the order in which `multiply_matrices` takes it.
struct Matrix {
    ADIT_DEVICE void set(uint32_t row, uint32_t column, uint32_t entry) {
        const uint32_t scaled = multiply_add(entry, radix);
        const uint32_t lane = row % 8 * 4 + column % 4;
        const uint32_t byte = column / 16 * 8 + row / 8 % 2 * 4 + column / 4 % 4;
        for (uint32_t limb = 0; limb < limbs; ++limb) {
            reinterpret_cast<uint8_t*>(&fragments[row / 16][limb][lane])[byte] =
                static_cast<uint8_t>(scaled >> (8 * limb));
        }
    }

    uint4 fragments[tiles][limbs][warp_size];
};

/// Lane 4 v + w has elements w, w + 4, ... w + 28 of vector v: a byte of each in each limb.
using Limbs = std::array<uint2, limbs>;

/// By tile, and by the sum of the limbs' places. Lane 4 r + w has rows r and r + 8 for vectors 2 w and
/// 2 w + 1.
using Sums = std::array<std::array<std::array<uint32_t, 4>, 2 * limbs - 1>, tiles>;

struct TensorCores {
    ADIT_DEVICE static Sums multiply(const Matrix& d_matrix, const Limbs& vectors) {
        Sums sums{};
        ADIT_UNROLL
        for (uint32_t tile = 0; tile < tiles; ++tile) {
            ADIT_UNROLL
            for (uint32_t i = 0; i < limbs; ++i) {
                const uint4 rows = __ldg(&d_matrix.fragments[tile][i][lane_number()]);
                ADIT_UNROLL
                for (uint32_t j = 0; j < limbs; ++j)
                    multiply_matrices(sums[tile][i + j], {rows.x, rows.y, rows.z, rows.w}, vectors[j]);
            }
        }
        return sums;
    }
};

/// The same for cards without tensor cores, four bytes in a step.
struct DotProducts {
    ADIT_DEVICE static Sums multiply(const Matrix& d_matrix, const Limbs& vectors) {
        Sums sums{};
        ADIT_ROLLED
        for (uint32_t w = 0; w < 4; ++w) {
            const std::array<Limbs, 2> pair = {limbs_of_lane(vectors, lane_number() % 4 * 8 + w),
                                               limbs_of_lane(vectors, lane_number() % 4 * 8 + 4 + w)};
            ADIT_UNROLL
            for (uint32_t tile = 0; tile < tiles; ++tile) {
                ADIT_UNROLL
                for (uint32_t i = 0; i < limbs; ++i) {
                    const uint4 rows = __ldg(&d_matrix.fragments[tile][i][lane_number() / 4 * 4 + w]);
                    ADIT_UNROLL
                    for (uint32_t j = 0; j < limbs; ++j) add(sums[tile][i + j], rows, pair[0][j], pair[1][j]);
                }
            }
        }
        return sums;
    }

private:
    ADIT_DEVICE static Limbs limbs_of_lane(const Limbs& own, uint32_t lane) {
        Limbs theirs;
        ADIT_UNROLL
        for (uint32_t i = 0; i < limbs; ++i)
            theirs[i] = {__shfl_sync(all_lanes, own[i].x, lane), __shfl_sync(all_lanes, own[i].y, lane)};
        return theirs;
    }

    ADIT_DEVICE static void add(std::array<uint32_t, 4>& sums, uint4 rows, uint2 even, uint2 odd) {
        sums[0] = dot_product(rows.z, even.y, dot_product(rows.x, even.x, sums[0]));
        sums[1] = dot_product(rows.z, odd.y, dot_product(rows.x, odd.x, sums[1]));
        sums[2] = dot_product(rows.w, even.y, dot_product(rows.y, even.x, sums[2]));
        sums[3] = dot_product(rows.w, odd.y, dot_product(rows.y, odd.x, sums[3]));
    }
};

/// Of four numbers that are `stride` apart.
ADIT_DEVICE std::array<uint32_t, limbs> gather_limbs(const uint32_t* numbers, uint32_t stride) {
    const std::array x = {numbers[0], numbers[stride], numbers[2 * stride], numbers[3 * stride]};
    const uint32_t front = pick_bytes(x[0], x[1], 0x5140);
    const uint32_t back = pick_bytes(x[2], x[3], 0x5140);
    return {pick_bytes(front, back, 0x5410), pick_bytes(front, back, 0x7632),
            pick_bytes(pick_bytes(x[0], x[1], 0x62), pick_bytes(x[2], x[3], 0x62), 0x5410)};
}

/// In place. Element e of vector v is `numbers[v * vector_stride + e * stride]`. Elements under twice the
/// prime come out under the prime plus 2^14.
template <class Multiplier, uint32_t vector_stride, uint32_t stride>
ADIT_DEVICE void transform(const Matrix& d_matrix, uint32_t* numbers) {
    const uint32_t* inputs = numbers + lane_number() / 4 * vector_stride + lane_number() % 4 * stride;
    const auto front = gather_limbs(inputs, 4 * stride);
    const auto back = gather_limbs(inputs + 16 * stride, 4 * stride);
    __syncwarp();
    const Sums sums =
        Multiplier::multiply(d_matrix, {{{front[0], back[0]}, {front[1], back[1]}, {front[2], back[2]}}});

    uint32_t* outputs = numbers + lane_number() % 4 * 2 * vector_stride + lane_number() / 4 * stride;
    ADIT_UNROLL
    for (uint32_t tile = 0; tile < tiles; ++tile) {
        ADIT_UNROLL
        for (uint32_t i = 0; i < 4; ++i) {
            const auto& s = sums[tile];
            const uint64_t total =
                join(s[0][i] + (s[1][i] << 8), s[4][i]) + wide_product(s[2][i] + (s[3][i] << 8), 1U << 16);
            outputs[i % 2 * vector_stride + (16 * tile + i / 2 * 8) * stride] = divide_by_radix(total);
        }
    }
}

}  // namespace adit::kernels::octopus
