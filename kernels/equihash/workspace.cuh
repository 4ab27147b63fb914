// The solver's card memory, and views of its parts.
#pragma once

#include <string>
#include <vector>

#include "cuda/runtime.cuh"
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
        const bool two = D::hashing_percent > 0 && bytes_ + spare_bytes <= free_card_memory();
        lay_out(two ? 2 : 1);
        d_memory_ =
            allocate_or_refuse(bytes_, "Equihash " + std::to_string(D::n) + "," + std::to_string(D::k));
        lay_out(sides.size());
        for (Side<D>& side : sides) {
            for (uint32_t i = 0; i < D::k; ++i) side.layers[i].d_sizes = side.d_state->counters.sizes[i];
            side.candidates.d_counts = side.d_state->counters.candidates;
        }
        check(cudaMemsetAsync(d_next_order, 0, sizeof *d_next_order, nullptr), "clear card memory");
        check(cudaStreamSynchronize(nullptr), "clear card memory");
    }

    size_t bytes() const { return bytes_; }

    uint32_t* d_next_order = nullptr;
    /// With two, one puzzle can be hashed while the one before goes through its rounds.
    std::vector<Side<D>> sides;

private:
    /// For the driver, which loads the kernels later.
    static constexpr size_t spare_bytes = size_t{64} << 20;

    /// Before there is memory, this only adds up the sizes.
    void lay_out(size_t side_count) {
        bytes_ = 0;
        place(d_next_order, 1);
        Side<D> shared;
        for (uint32_t i = 1; i < D::k; ++i) place_layer(shared, i);
        place(shared.candidates.d_trees, size_t{D::max_candidates} * 3 * D::leaves);
        place(shared.candidates.d_lists, size_t{D::max_candidates} * Candidates<D>::depths);
        sides.assign(side_count, shared);
        for (Side<D>& side : sides) {
            place(side.d_state, 1);
            place_layer(side, 0);
            place(side.d_leaf_marks, size_t{D::chunks} * D::hashes_in_chunk);
        }
    }

    void place_layer(Side<D>& side, uint32_t layer) {
        place(side.layers[layer].d_records, size_t{D::buckets} * D::capacity * D::record_words(layer));
        place(side.layers[layer].d_runs, size_t{D::sources(layer)} * D::buckets);
    }

    template <class T>
    void place(T*& d_part, size_t count) {
        if (d_memory_) d_part = reinterpret_cast<T*>(d_memory_.get() + bytes_);
        bytes_ += (count * sizeof(T) + 255) / 256 * 256;
    }

    DeviceMemory<std::byte> d_memory_;
    size_t bytes_ = 0;
};

}  // namespace adit::kernels::equihash
