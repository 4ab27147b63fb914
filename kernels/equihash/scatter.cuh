// Takes the records in a block's registers to their buckets. They are sorted in shared memory first, so
// that those for one bucket leave as one run, and a few wide additions reserve the slots of all runs.
#pragma once

#include "cuda/launch.cuh"
#include "equihash/histogram.cuh"
#include "equihash/layer.cuh"

namespace adit::kernels::equihash {

/// Shared memory holds a window of the sorted records at a time, so a smaller card only takes more turns.
struct Window {
    uint32_t records;      ///< A multiple of 8.
    uint32_t offset = 0;   ///< In bytes, from the end of the histogram.
    uint32_t exposed = 0;  ///< The first records, which lie where the caller has other uses for the memory.
};

/// Fills layer number `layer`.
template <class D, uint32_t layer>
class Scatter {
    static constexpr uint32_t words = D::record_words(layer);
    /// A pair's bucket lies just above its record. Where the top word has room for it, no list is needed.
    static constexpr bool lists_buckets = layer == 0 || D::record_bits(layer) + D::bucket_bits > 32 * words;

public:
    /// The histogram, and a shift for each bucket.
    static constexpr uint32_t fixed_bytes = sizeof(Histogram<D>) + sizeof(uint16_t) * D::buckets;
    static constexpr uint32_t bytes_for_record =
        sizeof(Words<words>) + (lists_buckets ? sizeof(uint16_t) : 0);

    /// Whether it passes so many bits at the top of a record's last word through unread.
    static constexpr bool has_room_above(uint32_t bits) {
        return D::record_bits(layer) + (lists_buckets ? 0 : D::bucket_bits) + bits <= 32 * words;
    }

    static constexpr uint32_t shared_bytes(Window window) {
        return fixed_bytes + window.offset + window.records * bytes_for_record;
    }

    /// The smallest window that takes `records` in the fewest turns, as far past `used_bytes` as `room`
    /// allows.
    static constexpr Window fitting_window(uint32_t records, uint32_t room, uint32_t used_bytes = 0) {
        const uint32_t most = (room - fixed_bytes) / bytes_for_record / 8;
        Window window{8 * divide_up(records / 8, divide_up(records / 8, most))};
        window.offset = smaller(used_bytes, room - shared_bytes(window)) / 16 * 16;
        window.exposed = divide_up(used_bytes - window.offset, sizeof(Words<words>));
        return window;
    }

    /// `histogram` is the start of the `shared_bytes(window)`.
    ADIT_DEVICE Scatter(const Layer<D>& to, Histogram<D>& histogram, Window window)
        : layer_(to),
          histogram_(histogram),
          records_(reinterpret_cast<uint32_t*>(&histogram + 1) + window.offset / sizeof(uint32_t)),
          buckets_(reinterpret_cast<uint16_t*>(records_ + window.records * words)),
          shifts_(buckets_ + (lists_buckets ? window.records : 0)),
          window_(window) {}

    /// Sorts records whose tags the histogram has counted, and clears it. The last window stays behind, to
    /// leave during the caller's next piece of work.
    template <size_t items, size_t held_words>
    ADIT_DEVICE void send(uint32_t source, const std::array<Words<held_words>, items>& records,
                          Words<items>& tags) {
        const bool owner = Histogram<D>::owns_bins(D::buckets);
        flush();
        __syncthreads();
        const OwnBins lengths = histogram_.own_counts(D::buckets);
        const Reserved reserved = owner ? reserve(lengths) : Reserved{};
        OwnBins starts = lengths;
        const uint32_t total = histogram_.scan(starts);
        if (owner) store_own_bins(histogram_.counts, starts);
        __syncthreads();
        ADIT_UNROLL
        for (uint32_t& tag : tags) tag += histogram_.counts[lower_half(tag)] * 0x10000U;
        __syncthreads();

        hold(0, total, records, tags);
        // As late as can be, since it waits for the card's memory. The window is never empty, but without a
        // branch the compiler moves that wait ahead of the barriers.
        if (owner && window_.records > 0) publish(source, reserved, starts.back() + lengths.back());
        histogram_.clear();
        __syncthreads();
        ADIT_ROLLED
        while (first_ + held_ < total) {
            flush();
            __syncthreads();
            hold(first_ + held_, total, records, tags);
            __syncthreads();
        }
    }

    /// Writes a record's worth for each thread. Short runs leave a multiprocessor slowly and hold up shared
    /// memory behind them, so callers spread this over their other work.
    ADIT_DEVICE void trickle() {
        write(written_ + threadIdx.x, held_);
        written_ += D::threads;
    }

    /// Up to the end of one of `parts` equal parts of the window.
    ADIT_DEVICE void flush(uint32_t part = 0, uint32_t parts = 1) { flush_first(held_ * (part + 1) / parts); }
    ADIT_DEVICE void flush_exposed() { flush_first(smaller(held_, window_.exposed)); }

private:
    static constexpr uint32_t pieces = words / piece_words(words);
    static constexpr uint32_t nowhere = UINT32_MAX;

    ADIT_DEVICE void flush_first(uint32_t records) {
        // Where lanes share records, they have to stay together.
        const uint32_t behind = pieces == 1 ? 0 : lane_number();
        for (uint32_t at = written_ + threadIdx.x; at - behind < records; at += D::threads)
            write(at, records);
        written_ = larger(written_, records);
    }

    /// In records, for the one at that place in the window. `record` holds its words.
    ADIT_DEVICE uint32_t destination(uint32_t at, const uint32_t* record) const {
        const uint32_t bucket =
            lists_buckets ? buckets_[at] : field(record, D::record_bits(layer), D::bucket_bits);
        const uint32_t slot = lower_half(first_ + at + shifts_[bucket]);
        return slot < D::capacity ? Layer<D>::record_place(bucket, slot) : nowhere;
    }

    /// A record for each lane, if it is before `end`. Neighbouring lanes take neighbouring pieces. All blocks
    /// go through the buckets in the same order, so the runs that share a cache line arrive close together.
    ADIT_DEVICE void write(uint32_t at, uint32_t end) const {
        constexpr uint32_t size = piece_words(words);
        Words<size> piece;
        if constexpr (pieces == 1) {
            if (at >= end) return;
            load_words<size>(piece.data(), records_ + at * size);
            const uint32_t to = destination(at, piece.data());
            if (to != nowhere) store_words<size>(layer_.d_records + size_t{to} * size, piece.data());
        } else {
            const uint32_t own = at < end ? destination(at, records_ + at * words) : nowhere;
            const uint32_t first = at - lane_number();
            ADIT_UNROLL
            for (uint32_t number = 0; number < pieces * warp_size; number += warp_size) {
                const uint32_t taken = first * pieces + number + lane_number();
                const uint32_t to = __shfl_sync(all_lanes, own, taken / pieces - first);
                if (to == nowhere) continue;
                load_words<size>(piece.data(), records_ + taken * size);
                store_words<size>(layer_.d_records + size_t{to * pieces + taken % pieces} * size,
                                  piece.data());
            }
        }
    }

    /// The first slot of each of the thread's runs, in 16 bits.
    using Reserved = std::array<uint64_t, own_bins / 4>;

    /// Fills the window from the sorted place `first` on. The upper half of each tag is such a place.
    template <size_t items, size_t held_words>
    ADIT_DEVICE void hold(uint32_t first, uint32_t total, const std::array<Words<held_words>, items>& records,
                          const Words<items>& tags) {
        first_ = first;
        held_ = smaller(total - first, window_.records);
        written_ = 0;
        ADIT_UNROLL
        for (uint32_t i = 0; i < items; ++i) {
            const uint32_t at = upper_half(tags[i]) - first;
            if (at < held_) {
                store_words<words>(records_ + at * words, records[i].data());
                if (lists_buckets) buckets_[at] = static_cast<uint16_t>(tags[i]);
            }
        }
    }

    ADIT_DEVICE Reserved reserve(const OwnBins& lengths) const {
        Reserved reserved;
        ADIT_UNROLL
        for (uint32_t i = 0; i < own_bins; i += 4) {
            uint16_t* d_sizes = layer_.d_sizes + Layer<D>::size_place(own_bins * threadIdx.x + i);
            reserved[i / 4] =
                atomicAdd(reinterpret_cast<unsigned long long*>(d_sizes),
                          join(halves(lengths[i], lengths[i + 1]), halves(lengths[i + 2], lengths[i + 3])));
        }
        return reserved;
    }

    /// A bucket's shift takes a record's sorted place to its slot. The runs are kept for recovery. `end` is
    /// the sorted place after the thread's last run.
    ADIT_DEVICE void publish(uint32_t source, const Reserved& reserved, uint32_t end) const {
        const OwnBins starts = histogram_.own_counts(D::buckets);
        OwnBins shifts;
        OwnBins runs;
        ADIT_UNROLL
        for (uint32_t i = 0; i < own_bins; ++i) {
            const uint32_t slot = lower_half(static_cast<uint32_t>(reserved[i / 4] >> (i % 4 * 16)));
            shifts[i] = slot - starts[i];
            runs[i] = Run<D>{slot, (i + 1 < own_bins ? starts[i + 1] : end) - starts[i]}.code();
        }
        store_own_bins(shifts_, shifts);
        store_own_bins(layer_.d_runs + source * D::buckets, runs);
    }

    Layer<D> layer_;
    Histogram<D>& histogram_;
    uint32_t* records_;
    uint16_t* buckets_;
    uint16_t* shifts_;
    Window window_;
    uint32_t first_ = 0;  ///< The sorted place of the window's first record.
    uint32_t held_ = 0;
    uint32_t written_ = 0;  ///< Records of the window.
};

}  // namespace adit::kernels::equihash
