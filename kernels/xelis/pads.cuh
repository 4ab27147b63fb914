// The pads of a batch. In every kernel a block is one warp, and a lane has one pad of a group of 32. The
// group's words are interleaved, so that all but the walk's random accesses are coalesced.
#pragma once

#include "cuda/warp.cuh"
#include "primitives/blake3.cuh"

namespace adit::kernels::xelis {

inline constexpr uint32_t words_in_chunk = 128;

/// Of two halves of 32 bytes.
ADIT_DEVICE blake3::Block block_of(const uint32_t* first, const uint32_t* second) {
    blake3::Block block;
    ADIT_UNROLL
    for (size_t i = 0; i < 8; ++i) {
        block[i] = first[i];
        block[8 + i] = second[i];
    }
    return block;
}

class Pad {
public:
    ADIT_DEVICE explicit Pad(uint64_t* d_first) : d_first_(d_first) {}

    ADIT_DEVICE uint64_t read(uint32_t word) const { return __ldcg(d_first_ + word * warp_size); }
    ADIT_DEVICE void write(uint32_t word, uint64_t value) const {
        __stcg(d_first_ + word * warp_size, value);
    }

    /// No other lane has these words. But a store that reaches the cache while a load of its word is still
    /// waiting for memory is so slow that the walk takes four times as long on an H200.
    ADIT_DEVICE uint64_t exchange(uint32_t word, uint64_t value) const {
        return atomicExch(atomic(word), value);
    }
    ADIT_DEVICE void flip(uint32_t word, uint64_t bits) const { atomicXor(atomic(word), bits); }

    /// These two take pairs of 32-bit words.
    template <size_t size>
    ADIT_DEVICE std::array<uint32_t, size> read_halves(uint32_t word) const {
        std::array<uint32_t, size> halves;
        ADIT_UNROLL
        for (uint32_t i = 0; i < size / 2; ++i) {
            const uint64_t both = read(word + i);
            halves[2 * i] = low(both);
            halves[2 * i + 1] = high(both);
        }
        return halves;
    }

    template <size_t size>
    ADIT_DEVICE void write_halves(uint32_t word, const std::array<uint32_t, size>& halves) const {
        ADIT_UNROLL
        for (uint32_t i = 0; i < size / 2; ++i) write(word + i, join(halves[2 * i], halves[2 * i + 1]));
    }

private:
    ADIT_DEVICE unsigned long long* atomic(uint32_t word) const {
        return reinterpret_cast<unsigned long long*>(d_first_ + word * warp_size);
    }

    uint64_t* d_first_;
};

struct Pads {
    uint64_t* d_words;
    uint32_t chunks;  ///< In each.
    uint32_t count;
    uint64_t batch;  ///< Its serial number. Those below `*d_first_live` are cancelled.
    const uint64_t* d_first_live;

    ADIT_DEVICE uint32_t words() const { return chunks * words_in_chunk; }
    ADIT_DEVICE bool is_cancelled() const { return batch < __ldcg(d_first_live); }

    /// Calls `visit(pad, its number, part)` for each of so many parts of each pad.
    template <class Visit>
    ADIT_DEVICE void for_each(uint32_t parts, Visit visit) const {
        ADIT_ROLLED
        for (uint32_t item = blockIdx.x;; item += gridDim.x) {
            const uint32_t first = item / parts * warp_size;
            if (first + threadIdx.x >= count || is_cancelled()) return;
            visit(Pad(d_words + size_t{first} * words() + threadIdx.x), first + threadIdx.x, item % parts);
        }
    }
};

}  // namespace adit::kernels::xelis
