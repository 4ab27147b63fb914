// A layer in card memory: its buckets of records, and a table that says where each record came from.
#pragma once

#include "engine.hpp"
#include "equihash/record.cuh"

namespace adit::kernels::equihash {

/// A view, passed to kernels by value.
template <class D>
struct Layer {
    uint32_t* d_records;  ///< [stripe][bucket][slot in the stripe][word]
    uint16_t* d_sizes;    ///< Records sent to each bucket, with those that found it full. See `size_place`.
    uint16_t* d_runs;     ///< [source][bucket]: the slots that the source filled. See `Run`.

    /// A thread reserves slots in eight buckets by two 64-bit additions. In this order, each of the two is
    /// contiguous across a warp.
    ADIT_DEVICE static uint32_t size_place(uint32_t bucket) {
        return bucket / 4 % 2 * (D::buckets / 2) + bucket / 8 * 4 + bucket % 4;
    }

    ADIT_DEVICE uint32_t sent_to(uint32_t bucket) const { return d_sizes[size_place(bucket)]; }

    /// Buckets fill at the same pace, so stripes keep all writes of one moment within a few pages.
    ADIT_DEVICE static uint32_t record_place(uint32_t bucket, uint32_t slot) {
        return bucket * D::stripe + slot + slot / D::stripe * D::stripe * (D::buckets - 1);
    }

    ADIT_DEVICE uint32_t* record(uint32_t bucket, uint32_t slot, uint32_t words) const {
        return d_records + record_place(bucket, slot) * words;
    }
};

/// The slots that one source filled in one bucket, in 16 bits. A length of `longest` means that or more.
template <class D>
struct Run {
    static constexpr uint32_t longest = 0x10000 / (D::capacity + 1) - 1;

    uint32_t first;
    uint32_t length;

    ADIT_DEVICE uint32_t code() const {
        return smaller(first, D::capacity) * (longest + 1) + smaller(length, longest);
    }

    ADIT_DEVICE static Run decode(uint32_t code) { return {code / (longest + 1), code % (longest + 1)}; }
};

/// Which items of a thread are real, when a block holds `size`. Item i of thread t is number i * threads + t.
template <class D>
class Filling {
public:
    ADIT_DEVICE explicit Filling(uint32_t size) : left_(static_cast<int>(size - threadIdx.x)) {}

    /// Against a constant: the compiler would keep each item's number in a register.
    ADIT_DEVICE bool has(uint32_t item) const { return left_ > static_cast<int>(item * D::threads); }

    /// For an item that is not real, a place of its own from `size` up.
    ADIT_DEVICE uint32_t spare_place(uint32_t item) const {
        return D::max_pairs - 1 + left_ - item * D::threads;
    }

private:
    int left_;
};

/// One thread of the block adds a loss that all of them know.
ADIT_DEVICE void count_excess(uint32_t* d_dropped, uint32_t wanted, uint32_t kept) {
    if (threadIdx.x == 0 && wanted > kept) atomicAdd(d_dropped, wanted - kept);
}

}  // namespace adit::kernels::equihash
