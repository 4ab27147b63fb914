// Replaces the records of a bucket, which a block holds in its registers, by the xors of all pairs that
// have the same key. Records are ranked by key and the pairs listed by a prefix sum, so that each thread
// gets as many pairs as it had records, however the keys fall.
#pragma once

#include "equihash/histogram.cuh"
#include "equihash/layer.cuh"

namespace adit::kernels::equihash {

/// Records pass through shared memory a word at a time, in the place of the tables, so 48 KB is enough.
/// With `parks`, the lowest word of each record waits for its turn in shared memory, which spares the
/// registers.
template <class D, uint32_t layer, bool parks = false>
class Join {
    static constexpr uint32_t items = D::items;

    /// More records with one key get no pairs, which keeps the sum of pairs within 16 bits.
    static constexpr uint32_t max_group = 15;
    static_assert(D::capacity * (max_group - 1) / 2 <= 0xffff);
    static constexpr uint32_t table_words = larger(D::keys, D::max_pairs + max_group + 1);

public:
    /// Of a pair: what is left of a record without its key.
    static constexpr uint32_t pair_words = divide_up(D::record_bits(layer) - D::key_bits, 32);

    using Record = Words<D::record_words(layer)>;
    using Records = std::array<Record, items>;

    /// What it needs behind the histogram.
    static constexpr uint32_t area_bytes = sizeof(uint32_t) * (table_words + (parks ? D::max_pairs : 0));

    ADIT_DEVICE Join(Histogram<D>& histogram, Dropped* d_dropped)
        : histogram_(histogram), area_(reinterpret_cast<uint32_t*>(&histogram + 1)), d_dropped_(d_dropped) {}

    /// Where no pair is left for an item, its words become zero. The histogram is clear before and after.
    /// `meanwhile` is called a dozen times or more, at even intervals.
    template <class Meanwhile>
    ADIT_DEVICE void operator()(Records& records, Filling<D> filling, Meanwhile meanwhile) {
        if constexpr (parks) {
            __syncthreads();  // the caller may still be emptying this memory
            ADIT_UNROLL
            for (uint32_t i = 0; i < items; ++i) parked(i) = records[i][0];
        }
        Words<items> tags;
        ADIT_UNROLL
        for (uint32_t i = 0; i < items; ++i) tags[i] = histogram_.count(key_of(records[i]), filling.has(i));
        meanwhile();
        __syncthreads();
        sum_groups();
        meanwhile();

        Words<items> starts;
        ADIT_UNROLL
        for (uint32_t i = 0; i < items; ++i) starts[i] = area_[tags[i] % D::keys];
        meanwhile();
        __syncthreads();

        Places places{};
        ADIT_UNROLL
        for (uint32_t i = 0; i < items; ++i) {
            // Adds the rank to the lower half, and the pairs among lower ranks to the upper.
            const uint32_t rank = upper_half(tags[i]);
            const uint32_t own = starts[i] + rank * (rank * 0x8000 - 0x7fff);
            const uint32_t place = filling.has(i) ? own : filling.spare_place(i);
            places[i / 2] = i % 2 == 0 ? place : halves(places[i / 2], place);
            list_pairs(i, own, rank);
            if (i % 4 == 3) meanwhile();
        }

        __syncthreads();
        Words<items> pairs;
        ADIT_UNROLL
        for (uint32_t i = 0; i < items; ++i) pairs[i] = listed_pair(i);
        ADIT_UNROLL
        for (uint32_t word = parks ? 1 : 0; word < pair_words; ++word)
            exchange(records, word, places, pairs, meanwhile);
        if constexpr (parks) exchange(records, 0, places, pairs, meanwhile);
    }

private:
    /// The sorted place of each item, two to a word.
    using Places = Words<divide_up(items, 2)>;

    ADIT_DEVICE uint32_t& parked(uint32_t item) const {
        return area_[table_words + item * D::threads + threadIdx.x];
    }

    /// One word of the records leaves, and the same word of the pairs takes its place.
    template <class Meanwhile>
    ADIT_DEVICE void exchange(Records& records, uint32_t word, const Places& places,
                              const Words<items>& pairs, Meanwhile meanwhile) const {
        __syncthreads();
        ADIT_UNROLL
        for (uint32_t i = 0; i < items; ++i) {
            if (parks && word == 0) records[i][word] = parked(i);
            sorted(word, places[i / 2], i % 2) = records[i][word];
        }
        meanwhile();
        __syncthreads();
        ADIT_UNROLL
        for (uint32_t i = 0; i < items; ++i)
            records[i][word] = sorted(word, pairs[i], 0) ^ sorted(word, pairs[i], 1);
        meanwhile();
    }

    ADIT_DEVICE static uint32_t key_of(const Record& record) {
        return field(record.data(), D::record_bits(layer) - D::key_bits, D::key_bits);
    }

    /// Writes for each key where its records start, and in the upper half where its pairs do.
    ADIT_DEVICE void sum_groups() {
        OwnBins starts = histogram_.own_counts(D::keys);
        histogram_.clear();
        uint32_t unpaired = 0;
        ADIT_UNROLL
        for (uint32_t& start : starts) {
            const uint32_t group = smaller(start, max_group);
            unpaired += start - group;
            start += group * (group - 1) * 0x8000;
        }
        if (unpaired > 0) atomicAdd(&d_dropped_->records, unpaired);
        pair_count_ = upper_half(histogram_.scan(starts));
        if (Histogram<D>::owns_bins(D::keys))
            store_words<own_bins>(area_ + own_bins * threadIdx.x, starts.data());
        count_excess(&d_dropped_->pairs, pair_count_, D::max_pairs);
        __syncthreads();
    }

    /// A record pairs with those of lower rank, which lie just before it. A pair is the sorted places of the
    /// two. `own` is the record's place, and in the upper half where its pairs start in the list.
    ADIT_DEVICE void list_pairs(uint32_t item, uint32_t own, uint32_t rank) {
        const uint32_t count = own < D::max_pairs << 16 && rank < max_group ? rank : 0;
        const uint32_t own_twice = halves(own, own);
        uint32_t* list = area_ + upper_half(own);
        // The usual ranks take no branch. Later items find fuller groups.
        const uint32_t usual = 2 + 4 * item / items;
        ADIT_UNROLL
        for (uint32_t i = 0; i < usual; ++i) {
            if (i < count) list[i] = own_twice - 1 - i;
        }
        ADIT_ROLLED
        for (uint32_t i = usual; i < count; ++i) list[i] = own_twice - 1 - i;
    }

    /// Past the end of the list, place 0 pairs with itself.
    ADIT_DEVICE uint32_t listed_pair(uint32_t item) const {
        const uint32_t* own = area_ + threadIdx.x;
        return Filling<D>(pair_count_).has(item) ? own[item * D::threads] : 0;
    }

    /// The word for the place in one half of `two_places`, by one step on the multiply pipe. Each pass starts
    /// a little further on, or the compiler would keep all addresses in registers from pass to pass.
    ADIT_DEVICE uint32_t& sorted(uint32_t pass, uint32_t two_places, uint32_t half) const {
        const uint32_t offset = __dp2a_lo(two_places, 4U << 8 * half, 4 * pass);
        return *reinterpret_cast<uint32_t*>(reinterpret_cast<char*>(area_) + offset);
    }

    Histogram<D>& histogram_;
    uint32_t* area_;  ///< The starts of the keys, the list of pairs, and the sorted words.
    Dropped* d_dropped_;
    uint32_t pair_count_ = 0;
};

}  // namespace adit::kernels::equihash
