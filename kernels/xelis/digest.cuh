// BLAKE3 of the pads, in place: each node of the tree replaces the first words of its first chunk.
#pragma once

#include "cuda/cuda_engine.cuh"
#include "xelis/pads.cuh"

namespace adit::kernels::xelis {

static __global__ void hash_chunks(Pads pads) {
    constexpr uint32_t blocks = 16;
    pads.for_each(pads.chunks, [&](Pad pad, uint32_t /*number*/, uint32_t chunk) {
        blake3::Chain chain = blake3::iv();
        ADIT_ROLLED
        for (uint32_t i = 0; i < blocks; ++i) {
            const uint32_t flags = i == 0 ? blake3::chunk_start : i == blocks - 1 ? blake3::chunk_end : 0;
            chain = blake3::compress(chain, pad.read_halves<16>(chunk * words_in_chunk + 8 * i), chunk, 64,
                                     flags);
        }
        pad.write_halves(chunk * words_in_chunk, chain);
    });
}

/// On one block. A batch that is live here was so in every kernel before, and no later cancel counts.
static __global__ void count_work(Pads pads, Tally tally) {
    if (threadIdx.x == 0)
        tally.results->hashes = tally.d_counters->nonces_taken = pads.is_cancelled() ? 0 : pads.count;
}

static __global__ void merge_and_judge(Pads pads, uint32_t first_nonce, uint32_t filter, Tally tally) {
    pads.count = tally.d_counters->nonces_taken;
    pads.batch = UINT64_MAX;
    pads.for_each(1, [&](Pad pad, uint32_t number, uint32_t /*part*/) {
        blake3::Chain node{};
        ADIT_ROLLED
        for (uint32_t span = 1; span < pads.chunks; span *= 2) {
            const uint32_t flags = blake3::parent | (2 * span >= pads.chunks ? blake3::root : 0);
            ADIT_ROLLED
            for (uint32_t chunk = 0; chunk + span < pads.chunks; chunk += 2 * span) {
                const blake3::Chain left = pad.read_halves<8>(chunk * words_in_chunk);
                const blake3::Chain right = pad.read_halves<8>((chunk + span) * words_in_chunk);
                node = blake3::compress(blake3::iv(), block_of(left.data(), right.data()), 0, 64, flags);
                pad.write_halves(chunk * words_in_chunk, node);
            }
        }
        if (swap_bytes(node[0]) <= filter) tally.report(first_nonce + number);
    });
}

}  // namespace adit::kernels::xelis
