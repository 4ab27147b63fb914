// The chain of dependent reads that makes both an item of the dataset and Etchash's mix. A thread has a hash
// of its own, but memory is fast only in whole rows, so a team of lanes walks for each of its members.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "dag/modulus.cuh"

namespace adit::kernels::dag {

ADIT_DEVICE uint32_t fnv(uint32_t a, uint32_t b) {
    return a * 0x01000193 ^ b;
}

/// A thread's shared memory, where its team finds its start and leaves its results. An odd number of pieces
/// puts neighbours in different banks.
struct WalkSlot {
    uint4 digest[4];
    uint32_t folded[8];
    uint32_t salt;
};
static_assert(sizeof(WalkSlot) / sizeof(uint4) % 2 == 1);

ADIT_DEVICE WalkSlot& own_slot() {
    return shared_memory<WalkSlot>()[threadIdx.x];
}

ADIT_DEVICE Digest digest_at(const uint4* pieces) {
    Digest digest;
    ADIT_UNROLL
    for (int i = 0; i < 4; ++i) {
        const uint4 piece = pieces[i];
        digest[2 * i] = join(piece.x, piece.y);
        digest[2 * i + 1] = join(piece.z, piece.w);
    }
    return digest;
}

ADIT_DEVICE void store_digest(uint4* pieces, const Digest& digest) {
    ADIT_UNROLL
    for (int i = 0; i < 4; ++i)
        pieces[i] = {low(digest[2 * i]), high(digest[2 * i]), low(digest[2 * i + 1]),
                     high(digest[2 * i + 1])};
}

/// Whole warps call it. A row of the table is a piece for each of the team's `lanes`, and `at_once` members'
/// reads are under way together. `finish(slot, lane, piece)` gets each lane's piece of each member's mix.
template <uint32_t lanes, uint32_t at_once, class Finish>
ADIT_DEVICE void walk(const Digest& start, uint32_t salt, const uint4* d_table, Modulus rows, uint32_t steps,
                      Finish finish) {
    const uint32_t lane = threadIdx.x % lanes;
    store_digest(own_slot().digest, start);
    own_slot().salt = salt;
    __syncwarp();

    ADIT_ROLLED
    for (uint32_t first = 0; first < lanes; first += at_once) {
        WalkSlot* slots = &own_slot() - lane + first;
        uint4 mixes[at_once];
        uint32_t salts[at_once];
        ADIT_UNROLL
        for (uint32_t i = 0; i < at_once; ++i) {
            mixes[i] = slots[i].digest[lane % 4];
            salts[i] = slots[i].salt;
        }
        ADIT_ROLLED
        for (uint32_t step = 0; step < steps; step += 4) {
            ADIT_UNROLL
            for (uint32_t word = 0; word < 4; ++word) {
                uint4 read[at_once];
                ADIT_UNROLL
                for (uint32_t i = 0; i < at_once; ++i) {
                    const std::array own = {mixes[i].x, mixes[i].y, mixes[i].z, mixes[i].w};
                    const uint32_t row = __shfl_sync(
                        all_lanes, rows.reduce(fnv((step + word) ^ salts[i], own[word])), step / 4, lanes);
                    read[i] = __ldg(d_table + lane + uint64_t{row} * lanes);
                }
                ADIT_UNROLL
                for (uint32_t i = 0; i < at_once; ++i) {
                    mixes[i] = {fnv(mixes[i].x, read[i].x), fnv(mixes[i].y, read[i].y),
                                fnv(mixes[i].z, read[i].z), fnv(mixes[i].w, read[i].w)};
                }
            }
        }
        ADIT_UNROLL
        for (uint32_t i = 0; i < at_once; ++i) finish(slots[i], lane, mixes[i]);
    }
    __syncwarp();
}

}  // namespace adit::kernels::dag
