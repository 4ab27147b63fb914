// One kernel takes a nonce from input to hash, so while one block of a multiprocessor evaluates polynomials,
// the others keep the memory busy.
#pragma once

#include "cuda/cuda_engine.cuh"
#include "octopus/walk.cuh"

namespace adit::kernels::octopus {

inline constexpr int blocks_per_multiprocessor = 2;
inline constexpr size_t shared_bytes = vectors_at_once * shared_words * sizeof(uint32_t);

struct Search {
    Digest256 header_hash;
    uint32_t upper_nonce;
    uint32_t first_nonce;
    uint32_t count;
    uint32_t filter;
    const HalfTables* d_tables;
    const uint4* d_dataset;
    dag::Modulus pages;  ///< Of 256 bytes.
};

/// Gives every thread the offset of the block's next nonces.
ADIT_DEVICE uint32_t take_ticket(uint32_t* d_taken) {
    uint32_t& ticket = shared_memory<uint32_t>()[shared_words - 1];  // the first warp's, beyond its square
    if (threadIdx.x == 0) ticket = atomicAdd(d_taken, threads);
    __syncthreads();
    return ticket;
}

/// A nonce needs the coefficients of its whole group, so a batch is widened to whole groups.
template <class Multiplier>
__global__ __launch_bounds__(threads, blocks_per_multiprocessor) void search_kernel(Search search,
                                                                                    Tally tally) {
    const uint32_t lead = search.first_nonce % side;
    ADIT_ROLLED
    for (;;) {
        const uint32_t first = take_ticket(&tally.d_counters->nonces_taken);
        if (__any_sync(all_lanes, first >= lead + search.count)) break;
        const uint32_t nonce = search.first_nonce - lead + first + threadIdx.x;
        const Column values = evaluate<Multiplier>(
            coefficients_of(search.header_hash, join(nonce, search.upper_nonce)), search.d_tables);
        const uint32_t top = top_word(search.header_hash, values, search.d_dataset, search.pages);
        if (top <= search.filter && nonce - search.first_nonce < search.count) tally.report(nonce);
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = search.count;
}

}  // namespace adit::kernels::octopus
