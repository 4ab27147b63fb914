// Finds the few equal values among those of a bucket, without a sort: a bitmap clears all but one in 32.
#pragma once

#include "cuda/launch.cuh"
#include "equihash/layer.cuh"

namespace adit::kernels::equihash {

/// It lies in shared memory.
template <class D>
class alignas(16) Matcher {
public:
    /// Calls `visit(slot, other_slot)` for each two slots below `size` that have the same `value_of(slot)`.
    /// The low bits of values have to be evenly spread. Gives the number of suspects that found no room.
    template <class ValueOf, class Visit>
    ADIT_DEVICE uint32_t find(uint32_t size, ValueOf value_of, Visit visit) {
        const Filling<D> filling(size);
        Words<D::items> values;
        ADIT_UNROLL
        for (uint32_t i = 0; i < D::items; ++i) {
            // With no branch around them, all loads are under way at once.
            const uint32_t value = value_of(filling.has(i) ? slot(i) : 0);
            values[i] = filling.has(i) ? value : 32 * threadIdx.x;
        }
        __syncthreads();
        ADIT_UNROLL
        for (uint32_t i = 0; i < bitmap_words; i += 4 * D::threads)
            store_words<4>(bitmap_ + i + 4 * threadIdx.x, Words<4>{}.data());
        chain_heads_[threadIdx.x] = chain_end;
        if (threadIdx.x == 0) suspects_ = 0;
        __syncthreads();

        // Each value sets its bit, and one that found it set clears it again. So a clear bit is a shared one.
        uint32_t latecomers = 0;
        ADIT_UNROLL
        for (uint32_t i = 0; i < D::items; ++i) {
            const uint32_t before = atomicOr(&word(values[i]), uint32_t{filling.has(i)} << values[i] % 32);
            latecomers |= (filling.has(i) && is_set(before, values[i])) << i;
        }
        __syncthreads();
        ADIT_UNROLL
        for (uint32_t i = 0; i < D::items; ++i) {
            if ((latecomers >> i & 1) != 0) atomicAnd(&word(values[i]), turn_right(~1U, 0 - values[i]));
        }
        __syncthreads();
        list_suspects(filling, values);
        __syncthreads();

        const uint32_t listed = smaller(suspects_, D::threads);
        if (threadIdx.x < listed) join_chain();
        __syncthreads();
        if (threadIdx.x < listed) compare_along_chain(visit);
        return suspects_ - listed;
    }

private:
    /// 32 bits for each record of an average bucket.
    static constexpr uint32_t bitmap_words = D::indices / D::buckets;
    static constexpr uint32_t chain_end = D::threads;
    static_assert(D::items <= 32 && bitmap_words % (4 * D::threads) == 0);

    ADIT_DEVICE static uint32_t slot(uint32_t item) { return item * D::threads + threadIdx.x; }
    ADIT_DEVICE static bool is_set(uint32_t bits, uint32_t value) {
        return (turn_right(bits, value) & 1) != 0;
    }
    ADIT_DEVICE uint32_t& word(uint32_t value) { return bitmap_[value / 32 % bitmap_words]; }

    ADIT_DEVICE void list_suspects(Filling<D> filling, const Words<D::items>& values) {
        uint32_t suspect_items = 0;
        ADIT_UNROLL
        for (uint32_t i = 0; i < D::items; ++i) {
            if (!is_set(word(values[i]), values[i]) && filling.has(i)) suspect_items |= 1U << i;
        }
        if (suspect_items == 0) return;
        uint32_t at = atomicAdd(&suspects_, count_ones(suspect_items));
        ADIT_UNROLL
        for (uint32_t i = 0; i < D::items; ++i) {
            if ((suspect_items >> i & 1) != 0 && at < D::threads) {
                values_[at] = values[i];
                slots_[at++] = static_cast<uint16_t>(slot(i));
            }
        }
    }

    /// Suspects with the same low bits form a chain.
    ADIT_DEVICE void join_chain() {
        uint32_t& head = chain_heads_[values_[threadIdx.x] % D::threads];
        links_[threadIdx.x] = static_cast<uint16_t>(atomicExch(&head, threadIdx.x));
    }

    template <class Visit>
    ADIT_DEVICE void compare_along_chain(Visit visit) const {
        const uint32_t own = values_[threadIdx.x];
        ADIT_ROLLED
        for (uint32_t other = links_[threadIdx.x]; other != chain_end; other = links_[other]) {
            if (values_[other] == own) visit(slots_[other], slots_[threadIdx.x]);
        }
    }

    uint32_t bitmap_[bitmap_words];
    uint32_t values_[D::threads];
    uint16_t slots_[D::threads];
    uint16_t links_[D::threads];
    uint32_t chain_heads_[D::threads];
    uint32_t suspects_;
};

}  // namespace adit::kernels::equihash
