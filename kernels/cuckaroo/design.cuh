// The solver's compile-time parameters. docs/cuckaroo.md explains the design.
#pragma once

#include <cstddef>
#include <cstdint>

namespace adit::kernels::cuckaroo {

struct Choice29 {
    /// Of an edge's number, and of a node's.
    static constexpr uint32_t bits = 29;
    /// The top bits of a node, which name its bucket. A bitmap of the others fills 64 KB.
    static constexpr uint32_t bucket_bits = 10;
    static constexpr uint32_t seed_threads = 256, flag_threads = 512, scatter_threads = 1024;
    /// It is even, so the last is one of side V.
    static constexpr uint32_t rounds = 26;
    /// Each block that scatters ends with a line for each bucket that is half padding, so small rounds take
    /// few.
    static constexpr uint32_t least_edges_for_block = 40'000;
    /// The part of the card that seeds beside the rounds of the graph before. From `first_small_round` on,
    /// that graph keeps only `tail_percent`.
    static constexpr uint32_t seed_percent = 37, tail_percent = 24, first_small_round = 16;
    /// The table of nodes after the rounds, and the steps along a path that a thread takes there.
    static constexpr uint32_t table_bits = 23, max_path = 512;
    /// For the host. It gets about 7,000, and seldom twice that.
    static constexpr uint32_t max_core_edges = 1 << 16;
};

/// The same in small, for tests.
struct Choice19 : Choice29 {
    static constexpr uint32_t bits = 19, bucket_bits = 5;
    static constexpr uint32_t seed_threads = 64, flag_threads = 64, scatter_threads = 128;
    static constexpr uint32_t rounds = 8, first_small_round = 4;
    static constexpr uint32_t table_bits = 17, max_path = 32, max_core_edges = 1 << 13;
};

/// A *line* is the edges that are written together. Its length is what a block's shared memory holds for each
/// bucket.
template <class Choice, uint32_t line_length>
struct Design : Choice {
    using Size = Choice;
    using Choice::bits, Choice::bucket_bits, Choice::flag_threads;

    static constexpr uint32_t buckets = 1U << bucket_bits;
    static constexpr uint32_t low_bits = bits - bucket_bits;
    static constexpr uint32_t node_mask = (1U << bits) - 1, low_mask = (1U << low_bits) - 1;
    static_assert(low_bits + bits <= 48, "an edge is stored in six bytes");
    static_assert(Choice::rounds % 2 == 0);

    static constexpr uint32_t edges_in_line = line_length;
    /// In pieces of 16 bytes.
    static constexpr uint32_t line_pieces = edges_in_line * 6 / 16;

    /// A thread takes eight edges at a time. That makes a *slice* of a bucket for a warp, and a *chunk* for a
    /// block that flags.
    static constexpr uint32_t items = 8;
    static constexpr uint32_t lines_in_slice = 32 * items / edges_in_line;
    static constexpr uint32_t slices_in_chunk = flag_threads / 32;
    static constexpr uint32_t lines_in_chunk = slices_in_chunk * lines_in_slice;
};

}  // namespace adit::kernels::cuckaroo
