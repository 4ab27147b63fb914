// The matches of the last round, and their way to finished solutions. Each is a tree that recovery grows
// from the root, a depth at a time.
#pragma once

#include "cuda/warp.cuh"
#include "equihash/matcher.cuh"
#include "equihash/tasks.cuh"

namespace adit::kernels::equihash {

/// A node is a record: its slot, and in the upper half its bucket. A leaf is an index, with the ignored bits
/// of its hash above it. This stands for one that recovery did not find.
inline constexpr uint32_t no_node = UINT32_MAX;

/// A view, passed to kernels by value. The records of layer r are at depth k - r, and the leaves at k + 1.
template <class D>
struct Candidates {
    static constexpr uint32_t depths = D::k + 1;

    uint32_t* d_trees;   ///< [candidate][3 * leaves]
    uint32_t* d_lists;   ///< [depth - 1][max_candidates]: those that repeat no node down to that depth.
    uint32_t* d_counts;  ///< [depth - 1]: the lengths of those lists.

    ADIT_DEVICE static uint32_t width(uint32_t depth) { return 1U << smaller(depth, D::k); }

    ADIT_DEVICE uint32_t* nodes(uint32_t candidate, uint32_t depth) const {
        return d_trees + candidate * 3 * D::leaves + (1U << depth);
    }

    ADIT_DEVICE uint32_t count(uint32_t depth) const {
        return smaller(d_counts[depth - 1], D::max_candidates);
    }

    ADIT_DEVICE uint32_t& listed(uint32_t depth, uint32_t place) const {
        return d_lists[(depth - 1) * D::max_candidates + place];
    }

    ADIT_DEVICE uint32_t take_place(uint32_t depth) const { return atomicAdd(&d_counts[depth - 1], 1); }
};

template <class D>
struct LastRound {
    Tasks tasks;
    Matcher<D> matcher;
};

/// The last round matches whole records. Its barriers limit it.
template <class D>
__global__ __launch_bounds__(D::threads, 1024 / D::threads) void last_round_kernel(Layer<D> layer,
                                                                                   Candidates<D> candidates,
                                                                                   uint32_t* d_taken,
                                                                                   Dropped* d_dropped) {
    auto& [tasks, matcher] = *shared_memory<LastRound<D>>();
    tasks.post(Tasks::ask(d_taken));
    __syncthreads();
    ADIT_ROLLED
    for (uint32_t bucket = tasks.next(); bucket < D::buckets; bucket = tasks.next()) {
        const uint32_t answer = Tasks::ask(d_taken);
        const uint32_t sent = layer.sent_to(bucket);
        const uint32_t size = smaller(sent, D::capacity);
        const uint32_t unlisted = matcher.find(
            size, [&](uint32_t slot) { return *layer.record(bucket, slot, 1); },
            [&](uint32_t slot, uint32_t other_slot) {
                const uint32_t candidate = candidates.take_place(1);
                if (candidate >= D::max_candidates) return;
                candidates.listed(1, candidate) = candidate;
                candidates.nodes(candidate, 1)[0] = halves(slot, bucket);
                candidates.nodes(candidate, 1)[1] = halves(other_slot, bucket);
            });
        count_excess(&d_dropped->records, sent + unlisted, size);
        tasks.post(answer);
        __syncthreads();
    }
}

/// For the kernels that give a block one tree or one leaf.
template <class D>
inline constexpr uint32_t tree_threads = smaller(128, D::threads);

/// Lists the candidates whose nodes at this depth all differ: a record that comes twice means repeated
/// indices. The ignored bits have to cancel as well: at the leaves, and in `layer_1` if that keeps them.
/// Shared memory holds a word for each leaf.
template <class D>
__global__ void weed_kernel(Candidates<D> candidates, Layer<D> layer_1, uint32_t depth) {
    uint32_t* nodes = shared_memory<uint32_t>();
    const uint32_t width = candidates.width(depth);
    for (uint32_t place = blockIdx.x; place < candidates.count(depth - 1); place += gridDim.x) {
        const uint32_t candidate = candidates.listed(depth - 1, place);
        for (uint32_t i = threadIdx.x; i < width; i += blockDim.x)
            nodes[i] = candidates.nodes(candidate, depth)[i];
        __syncthreads();

        bool bad = false;
        for (uint32_t i = threadIdx.x; i < width; i += blockDim.x) {
            const uint32_t own = nodes[i];
            uint32_t sum = own;
            bad |= own == no_node;
            for (uint32_t j = 0; j < i; ++j) {
                bad |= nodes[j] == own;
                sum ^= nodes[j];
            }
            bad |= depth == D::k + 1 && i == width - 1 && sum >> D::index_bits != 0;
        }
        if (D::keeps_ignored && depth == D::k - 1 && threadIdx.x < warp_size) {
            constexpr uint32_t words = D::record_words(1);
            uint32_t sum = 0;
            for (uint32_t i = threadIdx.x; i < width; i += warp_size) {
                if (nodes[i] != no_node)
                    sum ^= layer_1.record(upper_half(nodes[i]), lower_half(nodes[i]), words)[words - 1];
            }
            for (uint32_t distance = 1; distance < warp_size; distance *= 2)
                sum ^= __shfl_xor_sync(all_lanes, sum, distance);
            bad |= (sum & D::kept_mask) != 0;
        }
        if (__syncthreads_or(bad) == 0 && threadIdx.x == 0)
            candidates.listed(depth, candidates.take_place(depth)) = candidate;
    }
}

}  // namespace adit::kernels::equihash
