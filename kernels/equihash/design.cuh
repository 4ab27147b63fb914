// The solver's compile-time parameters: what is chosen for each set, and what follows from that.
// docs/equihash.md explains the design.
#pragma once

#include <cstddef>
#include <cstdint>

namespace adit::kernels::equihash {

/// By value, unlike std::min: device code cannot refer to a constant.
constexpr uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

constexpr uint32_t larger(uint32_t a, uint32_t b) {
    return a < b ? b : a;
}

constexpr uint32_t divide_up(uint32_t a, uint32_t b) {
    return (a + b - 1) / b;
}

struct Choice144_5 {
    static constexpr uint32_t n = 144, k = 5;
    /// The first bits of a digit, which name a record's bucket. The others are its key.
    static constexpr uint32_t bucket_bits = 12;
    /// The last bits of a hash, which no record holds. Each doubles the candidates.
    static constexpr uint32_t ignored_bits = 4;
    /// Records that a bucket has room for.
    static constexpr uint32_t capacity = 8448;
    /// A block's threads, and the records or pairs that each holds in its registers.
    static constexpr uint32_t threads = 512, items = 17;
    /// BLAKE2b calls of each thread between two sorts.
    static constexpr uint32_t calls = 5;
    static constexpr uint32_t max_candidates = 4096;
    /// From so many words on, a bucket's records and their tables do not fit the registers.
    static constexpr uint32_t wide_words = 5;
    /// The part of the card that hashes beside the rounds of the puzzle before, and the part that is kept for
    /// that puzzle's recovery. With no part for hashing, puzzles take turns.
    static constexpr uint32_t hashing_percent = 33, recovery_percent = 20;
};

/// The size of a layer strays twice as far as that of the layer before, so more rounds need more room.
struct Choice192_7 : Choice144_5 {
    static constexpr uint32_t n = 192, k = 7;
    static constexpr uint32_t capacity = 8704;
    static constexpr uint32_t hashing_percent = 31;
};

/// Its puzzles are so short that a graph with branches would cost the host too much.
struct Choice200_9 : Choice144_5 {
    static constexpr uint32_t n = 200, k = 9;
    static constexpr uint32_t bucket_bits = 9, ignored_bits = 0, capacity = 5632;
    static constexpr uint32_t items = 11, calls = 4, wide_words = 8;
    static constexpr uint32_t max_candidates = 16384, hashing_percent = 0;
};

/// 144,5 in small, for tests. Its buckets are tight enough that most nonces fill some.
struct Choice96_5 : Choice144_5 {
    static constexpr uint32_t n = 96, k = 5;
    static constexpr uint32_t bucket_bits = 8, capacity = 576;
    static constexpr uint32_t threads = 64, items = 10, calls = 2;
    static constexpr uint32_t max_candidates = 1024, wide_words = 3;
};

template <class Choice>
struct Design : Choice {
    using Choice::bucket_bits, Choice::calls, Choice::capacity, Choice::ignored_bits, Choice::items,
        Choice::k, Choice::n, Choice::threads;

    static constexpr uint32_t digit_bits = n / (k + 1);
    static constexpr uint32_t key_bits = digit_bits - bucket_bits;
    static constexpr uint32_t buckets = 1U << bucket_bits;
    static constexpr uint32_t keys = 1U << key_bits;
    static constexpr uint32_t max_pairs = threads * items;
    /// The slots of a bucket that lie together in card memory.
    static constexpr uint32_t stripe = threads / 2;

    static constexpr uint32_t index_bits = digit_bits + 1;
    static constexpr uint32_t indices = 1U << index_bits;
    static constexpr uint32_t leaves = 1U << k;
    static constexpr uint32_t solution_bytes = leaves * index_bits / 8;

    /// A chunk is the hashes that a block sorts together.
    static constexpr uint32_t hashes_in_call = 512 / n;
    static constexpr uint32_t hashes_in_chunk = threads * calls * hashes_in_call;
    static constexpr uint32_t chunks = divide_up(indices, hashes_in_chunk);

    /// Layer 0 is the hashes, and layer r the pairs of layer r - 1. A record is what its bucket does not say,
    /// as a number whose lowest word comes first. So a round only xors words, and sheds those at the top.
    static constexpr uint32_t record_bits(uint32_t layer) {
        return n - ignored_bits - layer * digit_bits - bucket_bits;
    }
    static constexpr uint32_t record_words(uint32_t layer) { return divide_up(record_bits(layer), 32); }

    /// Where the first two layers have room, they keep the ignored bits at the top of their last word.
    /// Recovery then drops most false candidates before it searches layer 0, which is the larger half of its
    /// work.
    static constexpr uint32_t kept_shift = 32 - ignored_bits;
    static constexpr bool keeps_ignored = ignored_bits > 0 &&
                                          record_bits(0) + ignored_bits <= 32 * record_words(0) &&
                                          record_bits(1) + ignored_bits <= 32 * record_words(1);
    static constexpr uint32_t kept_mask = keeps_ignored ? ~(UINT32_MAX >> ignored_bits) : 0;

    /// The chunks or buckets that a layer is made from.
    static constexpr uint32_t sources(uint32_t layer) { return layer == 0 ? chunks : buckets; }

    static_assert(capacity <= max_pairs && capacity % stripe == 0);
    static_assert(record_words(k - 1) == 1, "the last round compares single words");
    static_assert(leaves * index_bits % 32 == 0 && index_bits + ignored_bits < 32);
    static_assert(larger(max_pairs, hashes_in_chunk) < 0x4000 && chunks <= 0xffff, "places have 16 bits");
};

}  // namespace adit::kernels::equihash
