// A round: one kernel flags the edges that share their node with another, and the next takes those to the
// buckets of the other side. The card's memory limits both.
#pragma once

#include "cuckaroo/line_writer.cuh"
#include "cuda/launch.cuh"

namespace adit::kernels::cuckaroo {

/// A bit for each node of a bucket. It lies in shared memory.
template <class D>
class NodeBits {
public:
    ADIT_DEVICE void clear_all() {
        ADIT_UNROLL
        for (uint32_t i = 0; i < size / 4; i += D::flag_threads)
            reinterpret_cast<uint4*>(words_)[i + threadIdx.x] = {};
    }

    // These take an edge's word. Where they give a bit, it is the top one of the result.
    ADIT_DEVICE uint32_t set(uint32_t edge) {
        return turn_left(atomicOr(&word(edge), turn_right(top, edge)), edge);
    }
    ADIT_DEVICE uint32_t test(uint32_t edge) { return turn_left(word(edge), edge); }
    ADIT_DEVICE void clear(uint32_t edge) { atomicAnd(&word(edge), turn_right(~top, edge)); }

private:
    ADIT_DEVICE static uint32_t turn_left(uint32_t bits, uint32_t n) {
        return funnel_left(bits, bits, static_cast<int>(n % 32));
    }
    ADIT_DEVICE uint32_t& word(uint32_t edge) { return words_[edge / 32 % size]; }

    static constexpr uint32_t size = (1U << D::low_bits) / 32;
    static constexpr uint32_t top = 0x80000000;
    static_assert(size % (4 * D::flag_threads) == 0);

    alignas(16) uint32_t words_[size];
};

/// The bitmaps that fit a multiprocessor: three on an H100 or a B200, and one on a GeForce card.
#if __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int flag_blocks = 3;
#else
inline constexpr int flag_blocks = 1;
#endif

/// One bit a node is enough, with two sweeps. On the way up each edge sets its node's bit, and is a
/// *latecomer* if it finds that set. On the way down latecomers clear the bit, before the node's first edge
/// looks at it.
template <class D>
__global__ __launch_bounds__(D::flag_threads, flag_blocks) void flag_kernel(Buckets<D> from, uint8_t* d_flags,
                                                                            uint32_t* d_lost_lines) {
    constexpr uint32_t step = 2;  // chunks between two barriers
    NodeBits<D>& bits = *shared_memory<NodeBits<D>>();
    const uint32_t bucket = blockIdx.x;
    const uint32_t sent = from.d_sizes[bucket];
    if (sent == 0) return;
    const uint32_t lines = sent < from.max_lines() ? sent : from.max_lines();
    if (threadIdx.x == 0 && sent > lines) atomicAdd(d_lost_lines, sent - lines);
    bits.clear_all();

    // The warp has its slice of chunk `first`, and of the next.
    constexpr uint32_t warps = D::flag_threads / warp_size;
    const uint32_t warp = threadIdx.x / warp_size;
    uint32_t first = 0;
    const auto is_real = [&](uint32_t i) { return (first + i) * warps + warp < from.slices; };
    const auto reader = [&](uint32_t i) { return SliceReader<D>(from, bucket, first + i, warp); };
    std::array<typename SliceReader<D>::Words, step> words;
    std::array<uint32_t, step> latecomers;

    ADIT_ROLLED
    for (;; first += step) {
        ADIT_UNROLL
        for (uint32_t i = 0; i < step; ++i) words[i] = reader(i).words(lines);
        __syncthreads();
        const bool is_last = (first + step) * warps >= from.slices;
        ADIT_UNROLL
        for (uint32_t i = 0; i < step; ++i) {
            latecomers[i] = 0;
            if (!is_real(i)) continue;
            ADIT_UNROLL
            for (int item = D::items - 1; item >= 0; --item)
                latecomers[i] = funnel_left(bits.set(words[i][item]), latecomers[i], 1);
            if (!is_last) __stcg(d_flags + reader(i).flags_place(), static_cast<uint8_t>(latecomers[i]));
        }
        if (is_last) break;
    }

    ADIT_ROLLED
    for (;;) {
        __syncthreads();
        ADIT_UNROLL
        for (uint32_t i = 0; i < step; ++i) {
            if (latecomers[i] == 0) continue;
            ADIT_UNROLL
            for (uint32_t item = 0; item < D::items; ++item) {
                if ((latecomers[i] >> item & 1) != 0) bits.clear(words[i][item]);
            }
        }
        __syncthreads();
        ADIT_UNROLL
        for (uint32_t i = 0; i < step; ++i) {
            if (!is_real(i)) continue;
            uint32_t dead = 0;
            ADIT_UNROLL
            for (int item = D::items - 1; item >= 0; --item) {
                const uint32_t is_leaf = bits.test(words[i][item]);
                dead = funnel_left(is_padding(words[i][item]) ? UINT32_MAX : is_leaf, dead, 1);
            }
            __stcg(d_flags + reader(i).flags_place(), static_cast<uint8_t>(~dead));
        }
        if (first == 0) return;
        first -= step;
        ADIT_UNROLL
        for (uint32_t i = 0; i < step; ++i) {
            words[i] = reader(i).words(lines);
            latecomers[i] = __ldcg(d_flags + reader(i).flags_place());
        }
    }
}

/// With wider counts, too little of an H100's cache would be left for the loads in flight.
template <class D>
using ScatterWriter = LineWriter<D, D::scatter_threads, uint16_t>;

template <class D>
__global__ __launch_bounds__(D::scatter_threads,
                             1) void scatter_kernel(Buckets<D> from, const uint8_t* d_flags, Buckets<D> to) {
    using Writer = ScatterWriter<D>;
    if (from.are_empty()) return;
    FlaggedEdges<D> source(from, d_flags);
    Writer writer(to, *shared_memory<typename Writer::Shared>());
    ADIT_ROLLED
    while (!source.are_done()) {
        std::array<typename Writer::Pending, D::items> edges;
        ADIT_UNROLL
        for (uint32_t i = 0; i < D::items; ++i) edges[i] = writer.enter(source.turned(i), source.survives(i));
        ADIT_UNROLL
        for (const auto& edge : edges) writer.store_if_due(edge);
        // Loads that are asked for earlier hold up the steps in shared memory behind them.
        writer.drain(edges, true, [&] { source.advance(); });
    }
    writer.finish();
}

}  // namespace adit::kernels::cuckaroo
