// The sponge states of a batch on the card, between kernels.
#pragma once

#include "lyra2/quad_sponge.cuh"

namespace adit::kernels::lyra2 {

/// A view, passed to kernels by value. It serves a thread that holds a whole state as well as a quad.
struct StateStore {
    static constexpr uint32_t planes = sizeof(Lyra2State) / sizeof(ulonglong2);

    /// Two planes of `capacity` for each lane of a quad, so that accesses are contiguous.
    ulonglong2* d_pairs;
    uint32_t capacity;

    __device__ uint32_t quarter_place(uint32_t index, uint32_t lane) const {
        return 2 * lane * capacity + index;
    }

    __device__ LaneState load_quarter(uint32_t place) const {
        const ulonglong2 first = d_pairs[place];
        const ulonglong2 second = d_pairs[place + capacity];
        return {first.x, first.y, second.x, second.y};
    }

    __device__ void store_quarter(uint32_t place, const LaneState& quarter) const {
        d_pairs[place] = {quarter[0], quarter[1]};
        d_pairs[place + capacity] = {quarter[2], quarter[3]};
    }

    __device__ Lyra2State load(uint32_t index) const {
        Lyra2State state;
        ADIT_UNROLL
        for (uint32_t lane = 0; lane < quad_lanes; ++lane) {
            const LaneState quarter = load_quarter(quarter_place(index, lane));
            ADIT_UNROLL
            for (uint32_t i = 0; i < 4; ++i) state[lane + quad_lanes * i] = quarter[i];
        }
        return state;
    }

    __device__ void store(uint32_t index, const Lyra2State& state) const {
        ADIT_UNROLL
        for (uint32_t lane = 0; lane < quad_lanes; ++lane) {
            store_quarter(quarter_place(index, lane),
                          {state[lane], state[lane + 4], state[lane + 8], state[lane + 12]});
        }
    }
};

}  // namespace adit::kernels::lyra2
