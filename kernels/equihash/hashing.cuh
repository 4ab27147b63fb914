// Makes layer 0. Arithmetic limits it, so the stores of each chunk are spread over the hashing of the
// next.
#pragma once

#include "equihash/blake2b.cuh"
#include "equihash/scatter.cuh"

namespace adit::kernels::equihash {

/// The BLAKE2b call behind a place in a chunk. Places run over threads, then slices, then turns.
template <class D>
ADIT_DEVICE uint32_t call_at(uint32_t chunk, uint32_t turn, uint32_t thread) {
    return (chunk * D::calls + turn) * D::threads + thread;
}

/// Shared memory holds the midstate, and then the Scatter's part. `d_leaf_buckets` gets the bucket of each
/// place of each chunk, which spares recovery from hashing whole chunks again.
template <class D>
__global__ __launch_bounds__(D::threads, 1) void hash_kernel(const Midstate* d_midstate, Layer<D> layer,
                                                             uint16_t* d_leaf_buckets, Window window) {
    constexpr uint32_t slices = D::hashes_in_call;
    constexpr uint32_t items = D::calls * slices;
    Midstate& midstate = *shared_memory<Midstate>();
    auto& histogram = *reinterpret_cast<Histogram<D>*>(&midstate + 1);
    Scatter<D, D::record_words(0)> scatter(layer, histogram, window);
    if (threadIdx.x == 0) midstate = *d_midstate;
    histogram.clear();
    __syncthreads();

    ADIT_ROLLED
    for (uint32_t chunk = blockIdx.x; chunk < D::chunks; chunk += gridDim.x) {
        std::array<Words<D::record_words(0)>, items> records{};
        Words<items> tags{};
        ADIT_ROLLED
        for (uint32_t turn = 0; turn < D::calls; ++turn) {
            scatter.flush(turn, D::calls);
            const uint32_t call = call_at<D>(chunk, turn, threadIdx.x);
            const Words<16> digest = hash_call(midstate, call);
            // Registers cannot be indexed by the turn, so the earlier records move down.
            ADIT_UNROLL
            for (uint32_t i = 0; i + slices < items; ++i) {
                records[i] = records[i + slices];
                tags[i] = tags[i + slices];
            }
            uint16_t* d_buckets = d_leaf_buckets + (chunk * items + turn * slices) * D::threads + threadIdx.x;
            ADIT_UNROLL
            for (uint32_t slice = 0; slice < slices; ++slice) {
                const Leaf<D> leaf(digest, slice);
                const uint32_t i = items - slices + slice;
                records[i] = leaf.record;
                tags[i] = histogram.count(leaf.bucket, call * slices + slice < D::indices);
                d_buckets[slice * D::threads] = static_cast<uint16_t>(leaf.bucket);
            }
        }
        scatter.send(chunk, records, tags);
    }
    scatter.flush();
}

}  // namespace adit::kernels::equihash
