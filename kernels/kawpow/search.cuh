// All of KawPow but its program. A thread has the two Keccaks of a nonce, and a team of 16 lanes mixes for
// each of its members in turn. What has to wait meanwhile lies in shared memory, which leaves the registers
// to the program.
#pragma once

#include "cuda/cuda_engine.cuh"
#include "dag/modulus.cuh"
#include "kawpow/flavors.hpp"
#include "kawpow/kiss99.cuh"
#include "primitives/keccak800.cuh"

namespace adit::kernels::kawpow {

inline constexpr int threads = 512;
inline constexpr uint32_t lanes = 16;
inline constexpr uint32_t rounds = 64;

template <uint32_t count>
using Registers = std::array<uint32_t, count>;

struct Arguments {
    dag::InputWords input;
    uint32_t first_nonce;
    uint32_t count;
    uint32_t filter;
    dag::Modulus entries;
    const uint4* d_dataset;
    Tally tally;
    Padding padding;
    bool has_short_seed;
    uint32_t table_mask = 4095;  ///< Hidden from the compiler, which would shift before it masks.
};

struct Table {
    uint32_t address;  ///< In shared memory.
    uint32_t mask;
};

struct Shared {
    uint4 table[1024];              ///< The start of the dataset.
    uint32_t waiting[16][threads];  ///< Each thread's seed, and then its mix.
};

ADIT_DEVICE void store_seed(Shared& shared, const Arguments& arguments, uint32_t nonce) {
    uint32_t state[25];
    ADIT_UNROLL
    for (int i = 0; i < 25; ++i)
        state[i] = i == 8 ? nonce : i < 10 ? arguments.input[i] : arguments.padding.first[i - 10];
    keccak_f800(state);
    ADIT_UNROLL
    for (int i = 0; i < 8; ++i) shared.waiting[i][threadIdx.x] = state[i];
    if (!arguments.has_short_seed) return;
    shared.waiting[0][threadIdx.x] = swap_bytes(state[1]);
    shared.waiting[1][threadIdx.x] = swap_bytes(state[0]);
}

ADIT_DEVICE uint32_t top_word(const Shared& shared, const Arguments& arguments) {
    uint32_t state[25];
    ADIT_UNROLL
    for (int i = 0; i < 25; ++i)
        state[i] = i < 16 ? shared.waiting[i][threadIdx.x] : arguments.padding.last[i - 16];
    if (arguments.has_short_seed) {
        ADIT_UNROLL
        for (int i = 0; i < 18; ++i)
            state[i] = i < 8 ? arguments.input[i] : shared.waiting[i < 10 ? i - 8 : i - 2][threadIdx.x];
    }
    keccak_f800(state);
    return swap_bytes(state[0]);
}

template <uint32_t register_count, class Program>
ADIT_DEVICE void mix_for(uint32_t owner, Shared& shared, const Arguments& arguments, Program program) {
    const uint32_t lane = threadIdx.x % lanes;
    __syncwarp();  // which also spares each shuffle below a check that the lanes are together
    Kiss99 random(shared.waiting[0][owner], shared.waiting[1][owner], lane, lane);
    Registers<register_count> registers;
    ADIT_UNROLL
    for (uint32_t& word : registers) word = random.next();

    const Table table{static_cast<uint32_t>(__cvta_generic_to_shared(shared.table)), arguments.table_mask};
    ADIT_ROLLED
    for (uint32_t round = 0; round < rounds; ++round) {
        const uint32_t entry = arguments.entries.reduce(__shfl_sync(all_lanes, registers[0], round, lanes));
        program(registers, __ldg(arguments.d_dataset + ((entry * lanes + lane) ^ round % lanes)), table);
    }

    uint32_t folded = fnv_basis;
    ADIT_UNROLL
    for (const uint32_t word : registers) folded = fnv1a(folded, word);
    const uint32_t partner = __shfl_xor_sync(all_lanes, folded, 8);
    if (lane < 8) shared.waiting[8 + lane][owner] = fnv1a(fnv1a(fnv_basis, folded), partner);
}

/// `program(registers, loaded, table)` is one round of one lane.
template <uint32_t register_count, class Program>
ADIT_DEVICE void search(const Arguments& arguments, Program program) {
    Shared& shared = *shared_memory<Shared>();
    for (uint32_t i = threadIdx.x; i < std::size(shared.table); i += threads)
        shared.table[i] = arguments.d_dataset[i];
    __syncthreads();

    const Tally& tally = arguments.tally;
    for_each_long_hash(&tally.d_counters->nonces_taken, arguments.count, [&](uint32_t offset, bool real) {
        store_seed(shared, arguments, arguments.first_nonce + offset);
        ADIT_ROLLED
        for (uint32_t member = 0; member < lanes; ++member)
            mix_for<register_count>(threadIdx.x / lanes * lanes + member, shared, arguments, program);
        __syncwarp();
        if (top_word(shared, arguments) <= arguments.filter && real)
            tally.report(arguments.first_nonce + offset);
    });
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = arguments.count;
}

}  // namespace adit::kernels::kawpow
