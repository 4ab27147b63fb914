// Finds what a record was made from. No record holds a link: the table of runs names its source, and the
// source is searched again. That costs far less for the few candidates than links would for all records.
#pragma once

#include "equihash/candidates.cuh"
#include "equihash/hashing.cuh"

namespace adit::kernels::equihash {

/// The source whose run holds a node, for all threads of the block. `best` is in shared memory.
template <class D>
ADIT_DEVICE uint32_t find_source(const Layer<D>& layer, uint32_t sources, uint32_t node, uint32_t& best) {
    const uint32_t slot = lower_half(node);
    const uint32_t bucket = upper_half(node);
    __syncthreads();
    if (threadIdx.x == 0) best = 0;
    __syncthreads();

    // Sources are worked on roughly in their order, so the search spreads out from a guess.
    const uint32_t guess = slot * sources / larger(layer.sent_to(bucket), slot + 1);
    for (uint32_t first = 0; first < sources; first += blockDim.x) {
        const uint32_t number = first + threadIdx.x;
        bool certain = false;
        if (number < sources) {
            const uint32_t source =
                (guess + (number % 2 == 0 ? number / 2 : sources - 1 - number / 2)) % sources;
            const Run<D> run = Run<D>::decode(layer.d_runs[source * D::buckets + bucket]);
            certain = slot - run.first < run.length;
            // Failing that, it is the last of the long runs that start before the slot.
            if (certain || (run.first <= slot && run.length == Run<D>::longest))
                atomicMax(&best, halves(source, run.first));
        }
        if (__syncthreads_or(certain) != 0) break;
    }
    return lower_half(best);
}

template <class D>
struct ParentSearch {
    Matcher<D> matcher;
    uint32_t source;
    uint32_t parents;
};

/// Finds the two records of `from`, which is layer number `layer`, behind each node in the layer `to`.
template <class D>
__global__ __launch_bounds__(D::threads, 1024 / D::threads) void parents_kernel(Layer<D> from, Layer<D> to,
                                                                                uint32_t layer,
                                                                                Candidates<D> candidates) {
    ParentSearch<D>& search = *shared_memory<ParentSearch<D>>();
    const uint32_t depth = D::k - 1 - layer;
    const uint32_t words = D::record_words(layer);
    const uint32_t child_words = D::record_words(layer + 1);
    const uint32_t child_bits = D::record_bits(layer + 1);

    for (uint32_t task = blockIdx.x; task < candidates.count(depth) << depth; task += gridDim.x) {
        const uint32_t candidate = candidates.listed(depth, task >> depth);
        const uint32_t number = task % candidates.width(depth);
        const uint32_t node = candidates.nodes(candidate, depth)[number];
        const uint32_t* d_child = to.record(upper_half(node), lower_half(node), child_words);
        const uint32_t child = d_child[0];
        const uint32_t source = find_source(to, D::buckets, node, search.source);
        if (threadIdx.x == 0) search.parents = 0;

        // Their first words differ by the child's, so the lower of the two names the pair.
        const auto fingerprint = [&](uint32_t slot) {
            const uint32_t word = *from.record(source, slot, words);
            return rotate_right(smaller(word, word ^ child) * 0x9e3779b1, 14);
        };
        // Equal siblings can have one source. One then takes the highest pair that fits, and one the lowest.
        const uint32_t flip = number % 2 == 0 ? 0 : UINT32_MAX;
        const auto try_pair = [&](uint32_t slot, uint32_t other_slot) {
            const uint32_t* d_one = from.record(source, slot, words);
            const uint32_t* d_other = from.record(source, other_slot, words);
            uint32_t wrong = field(d_one, child_bits, D::digit_bits) ^
                             field(d_other, child_bits, D::digit_bits) ^ upper_half(node);
            ADIT_ROLLED
            for (uint32_t i = 0; i < child_words; ++i)
                wrong |= (d_one[i] ^ d_other[i] ^ d_child[i])
                         << (i + 1 < child_words ? 0 : 32 * child_words - child_bits);
            if (wrong == 0)
                atomicMax(&search.parents,
                          halves(smaller(slot, other_slot), larger(slot, other_slot)) ^ flip);
        };
        search.matcher.find(smaller(from.sent_to(source), D::capacity), fingerprint, try_pair);
        __syncthreads();

        if (threadIdx.x < 2) {
            const uint32_t slot = lower_half((search.parents ^ flip) >> (16 * threadIdx.x));
            candidates.nodes(candidate, depth + 1)[2 * number + threadIdx.x] =
                search.parents != 0 ? halves(slot, source) : no_node;
        }
    }
}

/// Few calls are made again, so all sets share one copy of the code.
[[gnu::noinline]] inline __device__ Words<16> hash_again(const Midstate* d_midstate, uint32_t call) {
    return hash_call(*d_midstate, call);
}

template <class D>
struct LeafSearch {
    static constexpr uint32_t max_suspects = tree_threads<D>;

    uint32_t source;
    uint32_t suspects;
    uint32_t places[max_suspects];
};

/// Finds the index behind each node in layer 0, by hashing again those of its chunk whose mark fits its
/// bucket.
template <class D>
__global__ __launch_bounds__(tree_threads<D>) void leaves_kernel(const Midstate* d_midstate, Layer<D> layer,
                                                                 const uint8_t* d_leaf_marks,
                                                                 Candidates<D> candidates) {
    constexpr uint32_t words = D::record_words(0);
    auto& search = *shared_memory<LeafSearch<D>>();

    for (uint32_t task = blockIdx.x; task < candidates.count(D::k) * D::leaves; task += gridDim.x) {
        const uint32_t candidate = candidates.listed(D::k, task / D::leaves);
        const uint32_t node = candidates.nodes(candidate, D::k)[task % D::leaves];
        uint32_t& d_leaf = candidates.nodes(candidate, D::k + 1)[task % D::leaves];
        const uint32_t chunk = find_source(layer, D::chunks, node, search.source);
        if (threadIdx.x == 0) {
            search.suspects = 0;
            d_leaf = no_node;
        }
        __syncthreads();

        const auto* d_marks = reinterpret_cast<const uint32_t*>(d_leaf_marks + chunk * D::hashes_in_chunk);
        for (uint32_t first = 16 * threadIdx.x; first < D::hashes_in_chunk; first += 16 * tree_threads<D>) {
            Words<4> marks;
            load_words<4>(marks.data(), d_marks + first / 4);
            ADIT_UNROLL
            for (uint32_t i = 0; i < 16; ++i) {
                if (((marks[i / 4] >> (i % 4 * 8) ^ upper_half(node)) & 0xff) != 0) continue;
                const uint32_t at = atomicAdd(&search.suspects, 1);
                if (at < LeafSearch<D>::max_suspects) search.places[at] = first + i;
            }
        }
        __syncthreads();
        if (threadIdx.x >= smaller(search.suspects, LeafSearch<D>::max_suspects)) continue;

        const uint32_t place = search.places[threadIdx.x];
        const uint32_t item = place / D::threads;
        const uint32_t call = call_at<D>(chunk, item / D::hashes_in_call, place % D::threads);
        const Words<16> digest = hash_again(d_midstate, call);
        const uint32_t* d_record = layer.record(upper_half(node), lower_half(node), words);
        ADIT_UNROLL
        for (uint32_t slice = 0; slice < D::hashes_in_call; ++slice) {
            const Leaf<D> leaf(digest, slice);
            bool same = slice == item % D::hashes_in_call;
            ADIT_UNROLL
            for (uint32_t i = 0; i < words; ++i) same &= leaf.record[i] == d_record[i];
            if (same) d_leaf = leaf.ignored << D::index_bits | (call * D::hashes_in_call + slice);
        }
    }
}

}  // namespace adit::kernels::equihash
