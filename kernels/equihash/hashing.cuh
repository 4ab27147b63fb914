// Makes layer 0. Arithmetic limits it, so the stores of each chunk are spread over the hashing of the
// next.
#pragma once

#include "equihash/blake2b.cuh"
#include "equihash/scatter.cuh"
#include "equihash/tasks.cuh"

namespace adit::kernels::equihash {

/// The BLAKE2b call behind a place in a chunk. Places run over threads, then slices, then turns.
template <class D>
ADIT_DEVICE uint32_t call_at(uint32_t chunk, uint32_t turn, uint32_t thread) {
    return (chunk * D::calls + turn) * D::threads + thread;
}

/// The start of shared memory. The Scatter's part follows.
struct HashingHead {
    Midstate midstate;
    Tasks tasks;
};

/// `d_leaf_marks` gets the low byte of the bucket of each place of each chunk, which spares recovery from
/// hashing whole chunks again.
template <class D>
__global__ __launch_bounds__(D::threads, 1) void hash_kernel(const Midstate* d_midstate, Layer<D> layer,
                                                             uint8_t* d_leaf_marks, uint32_t* d_taken,
                                                             Window window) {
    constexpr uint32_t slices = D::hashes_in_call;
    constexpr uint32_t items = D::calls * slices;
    HashingHead& head = *shared_memory<HashingHead>();
    auto& histogram = *reinterpret_cast<Histogram<D>*>(&head + 1);
    Scatter<D, 0> scatter(layer, histogram, window);
    if (threadIdx.x == 0) head.midstate = *d_midstate;
    head.tasks.post(Tasks::ask(d_taken));
    histogram.clear();
    __syncthreads();

    ADIT_ROLLED
    for (uint32_t chunk = head.tasks.next(); chunk < D::chunks; chunk = head.tasks.next()) {
        __syncthreads();
        std::array<Words<D::record_words(0)>, items> records{};
        Words<items> tags{};
        ADIT_ROLLED
        for (uint32_t turn = 0; turn < D::calls; ++turn) {
            if (turn == D::calls - 1) head.tasks.post(Tasks::ask(d_taken));
            scatter.flush(turn, D::calls);
            const uint32_t call = call_at<D>(chunk, turn, threadIdx.x);
            const Words<16> digest = hash_call(head.midstate, call);
            // Registers cannot be indexed by the turn, so the earlier records move down.
            ADIT_UNROLL
            for (uint32_t i = 0; i + slices < items; ++i) {
                records[i] = records[i + slices];
                tags[i] = tags[i + slices];
            }
            uint8_t* d_marks = d_leaf_marks + (chunk * items + turn * slices) * D::threads + threadIdx.x;
            ADIT_UNROLL
            for (uint32_t slice = 0; slice < slices; ++slice) {
                const Leaf<D> leaf(digest, slice);
                const uint32_t i = items - slices + slice;
                records[i] = leaf.record;
                tags[i] = histogram.count(leaf.bucket, call * slices + slice < D::indices);
                d_marks[slice * D::threads] = static_cast<uint8_t>(leaf.bucket);
            }
        }
        scatter.send(chunk, records, tags);
    }
    scatter.flush();
}

}  // namespace adit::kernels::equihash
