// The solver's card memory: one allocation, and views of its parts.
#pragma once

#include <string>

#include "cuda/runtime.cuh"
#include "equihash/blake2b.cuh"
#include "equihash/report.cuh"

namespace adit::kernels::equihash {

/// What each puzzle starts afresh, and where the next is.
template <class D>
struct PuzzleState {
    Midstate midstate;
    Report<D>* report;
    uint32_t next_order;

    /// They start as zero.
    struct alignas(256) Counters {
        uint16_t sizes[D::k][D::buckets];
        uint32_t candidates[Candidates<D>::depths];
        Dropped dropped;
    } counters;
};

template <class D>
class Workspace {
public:
    /// Throws a permanent DeviceError that names the need, if the card has too little memory free.
    Workspace() {
        lay_out();
        d_memory_ =
            allocate_or_refuse(bytes_, "Equihash " + std::to_string(D::n) + "," + std::to_string(D::k));
        lay_out();
        for (uint32_t i = 0; i < D::k; ++i) layers[i].d_sizes = d_state->counters.sizes[i];
        candidates.d_counts = d_state->counters.candidates;
        check(cudaMemsetAsync(d_state, 0, sizeof *d_state, nullptr), "clear card memory");
        check(cudaStreamSynchronize(nullptr), "clear card memory");
    }

    size_t bytes() const { return bytes_; }

    PuzzleState<D>* d_state = nullptr;
    std::array<Layer<D>, D::k> layers{};
    uint16_t* d_leaf_buckets = nullptr;
    Candidates<D> candidates{};

private:
    /// Before there is memory, this only adds up the sizes.
    void lay_out() {
        bytes_ = 0;
        place(d_state, 1);
        for (uint32_t i = 0; i < D::k; ++i) {
            place(layers[i].d_records, size_t{D::buckets} * D::capacity * D::record_words(i));
            place(layers[i].d_runs, size_t{D::sources(i)} * D::buckets);
        }
        place(d_leaf_buckets, size_t{D::chunks} * D::hashes_in_chunk);
        place(candidates.d_trees, size_t{D::max_candidates} * 3 * D::leaves);
        place(candidates.d_lists, size_t{D::max_candidates} * Candidates<D>::depths);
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
