// The partial rounds with their linear part on the tensor cores. window.hpp has the method.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/tensor_core.cuh"
#include "cuda/warp.cuh"
#include "quantus/field.cuh"
#include "quantus/window.hpp"

namespace adit::kernels::quantus {

/// A warp's 32 nonces are the rows of two matrices. Lane 4 r + i has row r of the i-th eight.
class TensorRounds {
    static constexpr uint32_t matrix_rows = matrix_pairs * warp_size;

public:
    static constexpr int threads = 640, blocks = 1;
    static constexpr const char* name = "tensor";
    static constexpr bool biased_entry = false;
    /// The matrices, and a row for each thread.
    static constexpr size_t shared_bytes = (matrix_rows + threads) * sizeof(uint4);

    ADIT_DEVICE explicit TensorRounds(const uint4* d_matrices) {
        uint4* shared = shared_memory<uint4>();
        for (uint32_t i = threadIdx.x; i < matrix_rows; i += threads) shared[i] = d_matrices[i];
        __syncthreads();
        const uint32_t lane = lane_number();
        uint4* rows = shared + matrix_rows + (threadIdx.x - lane);
        matrices_ = shared + lane;
        own_row_ = rows + place_of_row(lane % 4, lane / 4);
        named_row_ = rows + place_of_row(lane / 8, lane % 8);
        named_half_rows_ = {rows + place_of_row(lane / 8 % 2, lane % 8),
                            rows + place_of_row(2 + lane / 8 % 2, lane % 8)};
    }

    /// Registers cannot be indexed by the round, and all rounds in a row would overflow the instruction
    /// cache. So the loops take half of the window at a time.
    ADIT_DEVICE void operator()(State& state, const Addends& addends) const {
        Window window{};
        ADIT_UNROLL
        for (int slot = 0; slot < lanes / 2; ++slot) {
            offer(state[2 * slot], state[2 * slot + 1]);
            take(window, slot);
        }
        const uint4* matrices = matrices_;
        const auto offer_round = [&](int round, int tiles_of) {
            const uint64_t value = sum(window, matrices, tiles_of);
            offer(value, fast::seventh_power(value, addends.partial[round]));
        };
        ADIT_UNROLL
        for (int round = 0; round < turn; ++round) {
            offer_round(round, round);
            take(window, slot_of_round(round));
        }
        ADIT_ROLLED
        for (int first = turn, half = 1;; first += turn, half = 1 - half) {
            const auto step = [&](int i) {
                offer_round(first + i, window_sums);
                if (half == 0) take(window, slot_of_round(i));
                if (half == 1) take(window, slot_of_round(turn + i));
            };
            ADIT_UNROLL
            for (int i = 0; i < partial_rounds % turn; ++i) step(i);
            if (first + partial_rounds % turn == partial_rounds) break;
            ADIT_UNROLL
            for (int i = partial_rounds % turn; i < turn; ++i) step(i);
        }
        state = {};
        ADIT_ROLLED
        for (int first = 0; first < lanes; first += turn) {
            ADIT_UNROLL
            for (int i = 0; i < lanes; ++i)
                state[i] = i < turn ? state[i + turn] : sum(window, matrices, window_sums);
        }
    }

private:
    static constexpr int turn = window_slots / 2;

    /// For each half of the warp's nonces, the left-hand matrix of each tile.
    using Window = std::array<std::array<std::array<uint32_t, 4>, window_tiles>, 2>;

    /// Neither the stores nor the loads then have a bank conflict.
    ADIT_DEVICE static uint32_t place_of_row(uint32_t matrix, uint32_t row) {
        return 8 * matrix + (row + 2 * matrix) % 8;
    }

    /// For the other lanes to load.
    ADIT_DEVICE void offer(uint4 row) const {
        __syncwarp();
        *own_row_ = row;
        __syncwarp();
    }

    ADIT_DEVICE void offer(uint64_t first, uint64_t second) const {
        offer(uint4{low(first), high(first), low(second), high(second)});
    }

    ADIT_DEVICE void take(Window& window, int slot) const {
        ADIT_UNROLL
        for (int half = 0; half < 2; ++half) {
            const auto words = load_matrices<2>(named_half_rows_[half]);
            window[half][slot / 2][slot % 2 * 2] = words[0];
            window[half][slot / 2][slot % 2 * 2 + 1] = words[1];
        }
    }

    /// The next sum. It reads the tiles that sum number `tiles_of` does.
    ADIT_DEVICE uint64_t sum(const Window& window, const uint4*& matrices, int tiles_of) const {
        std::array<std::array<uint32_t, 4>, 2> columns{};
        ADIT_UNROLL
        for (int tile = 0; tile < window_tiles; tile += 2, matrices += warp_size) {
            const uint4 pair = *matrices;
            ADIT_UNROLL
            for (int half = 0; half < 2; ++half) {
                if (!reads_tile(tiles_of, tile)) break;
                multiply_matrices(columns[half], window[half][tile], {pair.x, pair.y});
            }
            ADIT_UNROLL
            for (int half = 0; half < 2; ++half) {
                if (!reads_tile(tiles_of, tile + 1)) break;
                multiply_matrices(columns[half], window[half][tile + 1], {pair.z, pair.w});
            }
        }
        // Each of four lanes has two columns of the nonces of all four. A column is below 192 * 255 * 255.
        const auto both = [&](int half, int first) {
            return columns[half][first] + 256 * columns[half][first + 1];
        };
        offer(uint4{both(0, 0), both(0, 2), both(1, 0), both(1, 2)});
        const auto [at_0, at_32, at_16, at_80] = load_matrices<4>(named_row_);
        // The top digit reaches 2^96, which is -1. That takes far less from the lowest than random bytes add
        // up to.
        const uint64_t bottom = fast::multiply_add(at_16, 1 << 16, join(at_0 - (at_80 >> 16), at_32));
        const uint32_t middle = pick_bytes(at_80, 0, 0x1044);
        Carry carry;
        carry.add(high(bottom), middle);
        const uint32_t quotient = carry.plus(middle);
        return join(low(bottom), high(bottom) + quotient) - quotient;
    }

    const uint4* matrices_;
    uint4* own_row_;
    const uint4* named_row_;
    std::array<const uint4*, 2> named_half_rows_;
};

}  // namespace adit::kernels::quantus
