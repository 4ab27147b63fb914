// All of KawPow but its program, which the host defines as PROGRAM beside the flavor's constants. A work item
// has the two Keccaks of a nonce, and a team of 16 mixes for each of its members in turn. What has to wait
// meanwhile lies in local memory, which leaves the registers to the program.

#define TEAM 16
#define ROUNDS 64
#define TABLE_WORDS 4096
#define FNV_BASIS 0x811c9dc5U

typedef struct {
    union {
        uint4 vectors[TABLE_WORDS / 4];
        uint words[TABLE_WORDS];
    } table;                  ///< The start of the dataset.
    uint waiting[16][GROUP];  ///< Each work item's seed, and then its mix.
} Shared;

INLINE uint fnv1a(uint a, uint b) {
    return (a ^ b) * 0x01000193U;
}

INLINE uint rotate_right(uint x, uint bits) {
    return x >> (bits & 31) | x << (-bits & 31);
}

constant uint first_padding[15] = {FIRST_PADDING};
constant uint last_padding[9] = {LAST_PADDING};

/// With the generator KISS99.
INLINE void fill_registers(uint* r, uint first, uint second, uint lane) {
    uint z = fnv1a(FNV_BASIS, first);
    uint w = fnv1a(z, second);
    uint j = fnv1a(w, lane);
    uint c = fnv1a(j, lane);
    UNROLL
    for (uint i = 0; i < REGISTERS; ++i) {
        z = 36969 * (z & 0xffff) + (z >> 16);
        w = 18000 * (w & 0xffff) + (w >> 16);
        j ^= j << 17;
        j ^= j >> 13;
        j ^= j << 5;
        c = 69069 * c + 1234567;
        r[i] = (((z << 16) + w) ^ c) + j;
    }
}

#define LOOK_UP(x) shared->table.words[(x) % TABLE_WORDS]

INLINE void mix_for(uint owner, local Shared* shared, Modulus entries, local uint* scratch,
                    DATASET_PARAMETERS) {
    const uint lane = own_id() % TEAM;
    uint r[REGISTERS];
    fill_registers(r, shared->waiting[0][owner], shared->waiting[1][owner], lane);
    ROLLED
    for (uint round = 0; round < ROUNDS; ++round) {
        const uint entry = reduce(entries, from_lane(r[0], round % TEAM, TEAM, scratch));
        const uint4 loaded = dataset_at((entry * TEAM + lane) ^ round % TEAM, DATASET);
        PROGRAM
    }
    uint folded = FNV_BASIS;
    UNROLL
    for (uint i = 0; i < REGISTERS; ++i) folded = fnv1a(folded, r[i]);
    const uint partner = from_lane(folded, lane ^ 8, TEAM, scratch);
    if (lane < 8) shared->waiting[8 + lane][owner] = fnv1a(fnv1a(FNV_BASIS, folded), partner);
}

KERNEL void search(Input input, uint first_nonce, uint count, uint filter, global Results* results,
                   Modulus entries, DATASET_PARAMETERS) {
    local Shared shared;
    local uint scratch[SCRATCH_WORDS];
    for (uint i = own_id(); i < TABLE_WORDS / 4; i += GROUP) shared.table.vectors[i] = dataset_at(i, DATASET);

    uint state[25];
    UNROLL
    for (uint i = 0; i < 10; ++i) state[i] = i == 8 ? first_nonce + get_global_id(0) : input.words[i];
    UNROLL
    for (uint i = 0; i < 15; ++i) state[10 + i] = first_padding[i];
    keccak_f800(state);
#if HAS_SHORT_SEED
    const uint upper_seed = swap_bytes(state[0]);
    state[0] = swap_bytes(state[1]);
    state[1] = upper_seed;
#endif
    UNROLL
    for (uint i = 0; i < 8; ++i) shared.waiting[i][own_id()] = state[i];
    BARRIER;

    ROLLED
    for (uint member = 0; member < TEAM; ++member)
        mix_for(own_id() / TEAM * TEAM + member, &shared, entries, scratch, DATASET);
    BARRIER;

    UNROLL
    for (uint i = 0; i < 9; ++i) state[16 + i] = last_padding[i];
#if HAS_SHORT_SEED
    UNROLL
    for (uint i = 0; i < 8; ++i) state[i] = input.words[i];
    UNROLL
    for (uint i = 0; i < 10; ++i) state[8 + i] = shared.waiting[i < 2 ? i : i + 6][own_id()];
#else
    UNROLL
    for (uint i = 0; i < 16; ++i) state[i] = shared.waiting[i][own_id()];
#endif
    keccak_f800(state);
    if (swap_bytes(state[0]) <= filter && get_global_id(0) < count)
        report(results, first_nonce + get_global_id(0), false);
}
