// The fast search, for nonces on one line. `Rounds` does the partial rounds. The two integer pipes limit it.
#pragma once

#include "cuda/cuda_engine.cuh"
#include "quantus/field.cuh"

namespace adit::kernels::quantus {

/// What a launch searches.
struct Stretch {
    Search search;
    LineStart start;
    uint32_t first_nonce;
    uint32_t count;
    uint32_t filter;
};

/// On the card.
struct Tables {
    const RoundConstants* d_constants;
    const uint4* d_matrices;
};

/// Of the nonce so many steps along the line. It can slip.
template <class Rounds>
ADIT_DEVICE uint32_t fast_top_word(const Rounds& rounds, const Addends& addends, const LineStart& start,
                                   uint32_t steps) {
    const uint64_t moved = uint64_t{lane_step} * steps;
    State state = start.state;
    state[0] = fast::seventh_power(add(state[0], moved), addends.full[0][0]);
    state[4] = fast::seventh_power(subtract(state[4], moved), addends.full[0][4]);
    ADIT_ROLLED
    for (int round = 1; round < rounds_of_nonce; ++round) {
        if (round % full_rounds == full_rounds / 2) {
            rounds(state, addends);
        } else {
            // One permutation ends with an outer layer, and the next begins with one.
            ADIT_ROLLED
            for (int layers = round == full_rounds ? 2 : 1; layers > 0; --layers) fast::outer_layer(state);
        }
        ADIT_UNROLL
        for (int i = 0; i < lanes; ++i) state[i] = fast::seventh_power(state[i], addends.full[round][i]);
    }
    fast::outer_layer(state);
    return swap_bytes(low(state[0]));
}

/// A slip can give a false candidate, which must not count against the card. A fault of the card must, and
/// unlike a slip it does not come again. So a warp with a candidate does its nonces twice.
template <class Rounds>
__global__ __launch_bounds__(Rounds::threads,
                             Rounds::blocks) void search_line(Stretch stretch, Addends addends, Tables tables,
                                                              uint32_t* d_taken, Tally tally) {
    const Rounds rounds(tables.d_matrices);
    for_each_long_hash(d_taken, stretch.count, [&](uint32_t offset, bool real) {
        bool passed = false;
        bool passed_again = false;
        ADIT_ROLLED
        for (bool again = false;; again = true) {
            passed_again = fast_top_word(rounds, addends, stretch.start, offset) <= stretch.filter && real;
            if (!again) passed = passed_again;
            if (again || !__any_sync(all_lanes, passed)) break;
        }
        const uint32_t nonce = stretch.first_nonce + offset;
        if (passed &&
            (!passed_again || stretch.search.top_word(nonce, *tables.d_constants) <= stretch.filter))
            tally.report(nonce);
    });
}

}  // namespace adit::kernels::quantus
