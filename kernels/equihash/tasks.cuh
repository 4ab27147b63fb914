// Deals chunks or buckets to whichever block asks next. Blocks of two kernels share the card, so it is not
// known beforehand how many of each will run, or when.
#pragma once

#include "equihash/record.cuh"

namespace adit::kernels::equihash {

/// It lies in shared memory. `d_taken` counts the tasks that all blocks have asked for.
class alignas(16) Tasks {
public:
    /// The answer takes a while, and is for `post`.
    ADIT_DEVICE static uint32_t ask(uint32_t* d_taken) {
        return threadIdx.x == 0 ? atomicAdd(d_taken, 1) : 0;
    }

    ADIT_DEVICE void post(uint32_t answer) {
        if (threadIdx.x == 0) next_ = answer;
    }

    /// A barrier has to lie between this and `post`, either way round.
    ADIT_DEVICE uint32_t next() const { return next_; }

private:
    uint32_t next_;
};

}  // namespace adit::kernels::equihash
