// Makes a layer from the one before, a bucket to a block. Shared memory limits it, and on a whole card so do
// the short writes.
#pragma once

#include "equihash/join.cuh"
#include "equihash/scatter.cuh"
#include "equihash/tasks.cuh"

namespace adit::kernels::equihash {

/// Reads layer number `layer`.
template <class D, uint32_t layer, bool parks>
__global__ __launch_bounds__(D::threads, 1) void round_kernel(Layer<D> from, Layer<D> to, uint32_t* d_taken,
                                                              Dropped* d_dropped, Window window) {
    using Joiner = Join<D, layer, parks>;
    constexpr uint32_t words = D::record_words(layer);
    Tasks& tasks = *shared_memory<Tasks>();
    auto& histogram = *reinterpret_cast<Histogram<D>*>(&tasks + 1);
    Joiner join_records(histogram, d_dropped);
    Scatter<D, layer + 1> scatter(to, histogram, window);
    tasks.post(Tasks::ask(d_taken));
    histogram.clear();
    __syncthreads();
    uint32_t next = tasks.next();
    uint32_t sent = next < D::buckets ? from.sent_to(next) : 0;
    __syncthreads();

    ADIT_ROLLED
    for (uint32_t bucket = next; bucket < D::buckets; bucket = next) {
        const uint32_t answer = Tasks::ask(d_taken);
        const uint32_t size = smaller(sent, D::capacity);
        count_excess(&d_dropped->records, sent, size);
        const Filling<D> filling(size);

        // The records of the bucket before leave while those of this one arrive.
        typename Joiner::Records records{};
        const uint32_t* d_own = from.record(bucket, threadIdx.x, words);
        ADIT_UNROLL
        for (uint32_t i = 0; i < D::items; ++i) {
            const uint32_t* d_item = d_own + Layer<D>::record_place(0, i * D::threads) * words;
            // Slots below the mean size are loaded with no condition. The join skips those that are empty.
            if ((i + 1) * D::threads <= D::indices / D::buckets || filling.has(i))
                load_words<words>(records[i].data(), d_item);
        }
        scatter.flush_exposed();
        tasks.post(answer);
        join_records(records, filling, [&] { scatter.trickle(); });
        next = tasks.next();
        sent = next < D::buckets ? from.sent_to(next) : 0;

        // A pair that cancels out has the same leaves twice. Kept, such pairs would multiply.
        Words<D::items> tags;
        ADIT_UNROLL
        for (uint32_t i = 0; i < D::items; ++i) {
            uint32_t any = 0;
            ADIT_UNROLL
            for (uint32_t word = 0; word < Joiner::pair_words; ++word) any |= records[i][word];
            tags[i] = histogram.count(field(records[i].data(), D::record_bits(layer + 1), D::bucket_bits),
                                      any != 0);
            if constexpr (layer == 0 && D::keeps_ignored) {
                static_assert(Joiner::pair_words == words, "the kept bits are xored with the rest");
                static_assert(Scatter<D, 1>::has_room_above(D::ignored_bits));
                uint32_t& last = records[i][D::record_words(1) - 1];
                last = (last & ~D::kept_mask) | (records[i].back() & D::kept_mask);
            }
        }
        scatter.send(bucket, records, tags);
    }
    scatter.flush();
}

}  // namespace adit::kernels::equihash
