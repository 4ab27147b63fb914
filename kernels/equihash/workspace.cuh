// The solver's card memory, and views of its parts.
#pragma once

#include <string>
#include <vector>

#include "cuda/arena.cuh"
#include "equihash/blake2b.cuh"
#include "equihash/report.cuh"

namespace adit::kernels::equihash {

/// What each puzzle starts afresh.
template <class D>
struct PuzzleState {
    Midstate midstate;
    Report<D>* report;

    /// They start as zero.
    struct alignas(256) Counters {
        uint16_t sizes[D::k][D::buckets];
        uint32_t tasks_taken[D::k + 1];  ///< Of hashing, and of each round.
        uint32_t candidates[Candidates<D>::depths];
        Dropped dropped;
    } counters;
};

/// The memory of one puzzle. Two sides share all but their state and what hashing writes.
template <class D>
struct Side {
    PuzzleState<D>* d_state = nullptr;
    std::array<Layer<D>, D::k> layers{};
    uint8_t* d_leaf_marks = nullptr;
    Candidates<D> candidates{};
};

template <class D>
class Workspace {
public:
    /// Throws a permanent DeviceError that names the need, if the card has too little memory for one side.
    Workspace() {
        lay_out(2);
        const bool two = D::hashing_percent > 0 && bytes() + spare_bytes <= free_card_memory();
        lay_out(two ? 2 : 1);
        arena_.allocate("Equihash " + std::to_string(D::n) + "," + std::to_string(D::k));
        lay_out(sides.size());
        for (Side<D>& side : sides) {
            for (uint32_t i = 0; i < D::k; ++i) side.layers[i].d_sizes = side.d_state->counters.sizes[i];
            side.candidates.d_counts = side.d_state->counters.candidates;
        }
    }

    size_t bytes() const { return arena_.bytes(); }

    uint32_t* d_next_order = nullptr;
    /// With two, one puzzle can be hashed while the one before goes through its rounds.
    std::vector<Side<D>> sides;

private:
    /// For the driver, which loads the kernels later.
    static constexpr size_t spare_bytes = size_t{64} << 20;

    /// Before there is memory, this only adds up the sizes.
    void lay_out(size_t side_count) {
        arena_.start_over();
        arena_.place(d_next_order, 1);
        Side<D> shared;
        for (uint32_t i = 1; i < D::k; ++i) place_layer(shared, i);
        arena_.place(shared.candidates.d_trees, size_t{D::max_candidates} * 3 * D::leaves);
        arena_.place(shared.candidates.d_lists, size_t{D::max_candidates} * Candidates<D>::depths);
        sides.assign(side_count, shared);
        for (Side<D>& side : sides) {
            arena_.place(side.d_state, 1);
            place_layer(side, 0);
            arena_.place(side.d_leaf_marks, size_t{D::chunks} * D::hashes_in_chunk);
        }
    }

    void place_layer(Side<D>& side, uint32_t layer) {
        arena_.place(side.layers[layer].d_records, size_t{D::buckets} * D::capacity * D::record_words(layer));
        arena_.place(side.layers[layer].d_runs, size_t{D::sources(layer)} * D::buckets);
    }

    Arena arena_;
};

}  // namespace adit::kernels::equihash
