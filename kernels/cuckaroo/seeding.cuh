// Makes all edges, and sorts them by their node on side U. The logic pipe limits it.
#pragma once

#include <utility>

#include "cuckaroo/line_writer.cuh"
#include "cuckaroo/siphash.cuh"
#include "cuda/launch.cuh"

namespace adit::kernels::cuckaroo {

template <class D>
inline constexpr uint32_t blocks_of_edges = (1U << D::bits) / edges_in_block;

/// Shorter lines need all the room that their cards have.
template <class D>
using SeedWriter =
    LineWriter<D, D::seed_threads, std::conditional_t<D::edges_in_line == 32, uint32_t, uint16_t>>;

/// It lies in shared memory.
template <class D>
struct Seeding {
    typename SeedWriter<D>::Shared writer;
    uint32_t first_block;
};

/// No edge is known before the last hash of its block. So a thread keeps a block's hashes in its registers,
/// and sends them off while those of its next block take their place. Launches for one graph share `d_taken`.
template <class D>
__global__ __launch_bounds__(D::seed_threads, 1) void seed_kernel(Keys keys, Buckets<D> to,
                                                                  uint32_t* d_taken) {
    // The hashes between two drains, and those of them that run beside the edges' way into shared memory.
    constexpr uint32_t step = 8, early = 2;
    Seeding<D>& shared = *shared_memory<Seeding<D>>();
    if (threadIdx.x == 0) shared.first_block = atomicAdd(d_taken, D::seed_threads);
    __syncthreads();
    if (shared.first_block >= blocks_of_edges<D>) return;
    SeedWriter<D> writer(to, shared.writer);

    std::array<uint64_t, edges_in_block> held{};
    uint64_t last = 0;
    ADIT_ROLLED
    for (uint32_t holds_edges = 0, goes_on = 1; goes_on != 0; holds_edges = 1) {
        goes_on = shared.first_block < blocks_of_edges<D> ? 1 : 0;
        const uint32_t first_edge = (shared.first_block + threadIdx.x) * edges_in_block;
        const uint32_t next_block = threadIdx.x == 0 ? atomicAdd(d_taken, D::seed_threads) : 0;
        SipHash hash(keys);
        ADIT_ROLLED
        for (uint32_t first = 0; first < edges_in_block; first += step) {
            if (first == 2 * step && threadIdx.x == 0) shared.first_block = next_block;
            std::array<typename SeedWriter<D>::Pending, step> edges;
            ADIT_UNROLL
            for (uint32_t i = 0; i < step; ++i)
                edges[i] = writer.enter(
                    {low(held[i] ^ last) & D::node_mask, high(held[i] ^ last) & D::node_mask}, holds_edges);
            // Registers cannot be indexed by the step, so the hashes move down.
            ADIT_UNROLL
            for (uint32_t i = 0; i + step < edges_in_block; ++i) held[i] = held[i + step];
            const auto make = [&](uint32_t from, uint32_t end) {
                ADIT_UNROLL
                for (uint32_t i = from; i < end; ++i)
                    held[edges_in_block - step + i] = hash.next(first_edge + first + i);
            };
            make(0, early);
            ADIT_UNROLL
            for (const auto& edge : edges) writer.store_if_due(edge);
            // Each scheduler has two warps, of which one hashes while the other sends.
            writer.drain(edges, threadIdx.x < D::seed_threads / 2, [&] { make(early, step); });
        }
        last = std::exchange(held.back(), 0);
    }
    writer.finish();
}

}  // namespace adit::kernels::cuckaroo
