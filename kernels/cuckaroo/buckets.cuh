// The edges in card memory, sorted by their node on one side.
//
// An edge is a number of 48 bits: the low bits of that node, and above them the whole node on the other side.
// A line has the lower 32 bits of each of its edges, the *words*, and then the upper 16.
#pragma once

#include <cuda_runtime.h>

#include "cuckaroo/design.cuh"
#include "cuda/warp.cuh"
#include "primitives/word.cuh"

namespace adit::kernels::cuckaroo {

/// The words that fill up a line. They differ, so that they meet in no bank of shared memory. One real edge
/// in 2^27 looks like them, and is lost.
ADIT_DEVICE uint32_t padding(uint32_t place) {
    return place % 32 * 32;
}

ADIT_DEVICE bool is_padding(uint32_t word) {
    return (word & ~padding(31)) == 0;
}

/// A view, passed to kernels by value.
template <class D>
struct Buckets {
    /// [chunk][bucket][line]. Buckets fill at the same pace, so the writes of one moment stay within a few
    /// pages.
    uint4* d_pieces;
    uint32_t* d_sizes;  ///< The lines sent to each bucket, with those that found it full.
    uint32_t slices;    ///< That each bucket has room for.

    ADIT_DEVICE uint32_t max_lines() const { return slices * D::lines_in_slice; }

    /// Each block that writes sends a line to every bucket. None does for a graph that is skipped.
    ADIT_DEVICE bool are_empty() const { return d_sizes[0] == 0; }

    /// Counted through all buckets.
    ADIT_DEVICE static uint32_t line_number(uint32_t bucket, uint32_t line) {
        return (line / D::lines_in_chunk * D::buckets + bucket) * D::lines_in_chunk +
               line % D::lines_in_chunk;
    }
};

/// A lane's edges of one slice, in two groups of four. It has a byte of flags for them.
template <class D>
class SliceReader {
    static constexpr uint32_t readers_of_line = D::edges_in_line / 4;
    static constexpr uint32_t lines_in_group = D::lines_in_slice / 2;
    static constexpr uint32_t pieces_in_group = lines_in_group * D::line_pieces;

public:
    using Words = std::array<uint32_t, D::items>;
    using Halves = std::array<uint32_t, D::items / 2>;

    ADIT_DEVICE SliceReader(const Buckets<D>& from, uint32_t bucket, uint32_t chunk, uint32_t slice)
        : number_((chunk * D::buckets + bucket) * D::slices_in_chunk + slice),
          own_line_(chunk * D::lines_in_chunk + slice * D::lines_in_slice + lane_number() / readers_of_line),
          d_words_(from.d_pieces +
                   (number_ * 2 * pieces_in_group + lane_number() / readers_of_line * D::line_pieces +
                    lane_number() % readers_of_line)) {}

    ADIT_DEVICE uint32_t flags_place() const { return number_ * warp_size + lane_number(); }

    /// With padding in the place of what lies past the bucket's `lines`.
    ADIT_DEVICE Words words(uint32_t lines) const {
        const uint32_t none = padding(threadIdx.x);
        std::array<uint4, 2> loaded{uint4{none, none, none, none}, uint4{none, none, none, none}};
        if (own_line_ < lines) loaded[0] = __ldcg(d_words_);
        if (own_line_ + lines_in_group < lines) loaded[1] = __ldcg(d_words_ + pieces_in_group);
        return std::bit_cast<Words>(loaded);
    }

    // These two give whatever lies in the slice.
    ADIT_DEVICE Words words() const {
        return std::bit_cast<Words>(std::array{__ldcg(d_words_), __ldcg(d_words_ + pieces_in_group)});
    }

    ADIT_DEVICE Halves halves() const {
        const uint2* d_halves =
            reinterpret_cast<const uint2*>(d_words_ + readers_of_line) - lane_number() % readers_of_line;
        return std::bit_cast<Halves>(std::array{__ldcg(d_halves), __ldcg(d_halves + 2 * pieces_in_group)});
    }

private:
    uint32_t number_;  ///< Counted through all buckets.
    uint32_t own_line_;
    const uint4* d_words_;
};

/// An edge, as it goes to the bucket of `node`.
struct Ends {
    uint32_t node;
    uint32_t other;
};

/// Goes through the slices of all buckets, a slice for each warp of the grid at a time.
template <class D>
class FlaggedEdges {
public:
    ADIT_DEVICE FlaggedEdges(const Buckets<D>& from, const uint8_t* d_flags)
        : from_(from), d_flags_(d_flags) {
        load();
    }

    /// It is the same for the whole block.
    ADIT_DEVICE bool are_done() const { return task_ >= from_.slices * D::buckets; }

    ADIT_DEVICE void advance() {
        task_ += gridDim.x * warps;
        load();
    }

    /// As 0 or 1.
    ADIT_DEVICE uint32_t survives(uint32_t item) const { return flags_ >> item & 1; }

    /// Turned round, for the other side's round.
    ADIT_DEVICE Ends turned(uint32_t item) const {
        const uint32_t half = halves_[item / 2] >> (item % 2 * 16);
        return {funnel_left(words_[item], half, 32 - D::low_bits) & D::node_mask,
                task_ % D::buckets << D::low_bits | (words_[item] & D::low_mask)};
    }

private:
    static constexpr uint32_t warps = D::scatter_threads / warp_size;
    static_assert(D::buckets % warps == 0);

    /// Past the end it reads the first slice again, which spares the loads a branch.
    ADIT_DEVICE void load() {
        const uint32_t slice = are_done() ? 0 : task_ / D::buckets;
        const SliceReader<D> reader(from_, task_ % D::buckets, slice / D::slices_in_chunk,
                                    slice % D::slices_in_chunk);
        flags_ = __ldcg(d_flags_ + reader.flags_place());
        words_ = reader.words();
        halves_ = reader.halves();
    }

    Buckets<D> from_;
    const uint8_t* d_flags_;
    uint32_t task_ = blockIdx.x * warps + threadIdx.x / warp_size;
    uint32_t flags_;
    typename SliceReader<D>::Words words_;
    typename SliceReader<D>::Halves halves_;
};

}  // namespace adit::kernels::cuckaroo
