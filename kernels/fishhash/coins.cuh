// Where the two coins differ: the BLAKE3 before and after the walk, and the choice of each round's pages.
#pragma once

#include "cuda/warp.cuh"
#include "fishhash/setup.hpp"
#include "primitives/blake3.cuh"

namespace adit::kernels::fishhash {

/// The lanes that read a page together.
inline constexpr uint32_t team = 8;

/// The chaining value after a header's whole blocks, which no nonce changes.
template <size_t words>
ADIT_DEVICE blake3::Chain midstate_of(const std::array<uint32_t, words>& header) {
    blake3::Chain chain = blake3::iv();
    ADIT_UNROLL
    for (size_t first = 0; first + 16 < words; first += 16) {
        blake3::Block block;
        ADIT_UNROLL
        for (size_t i = 0; i < 16; ++i) block[i] = header[first + i];
        chain = blake3::compress(chain, block, 0, 64, first == 0 ? blake3::chunk_start : 0);
    }
    return chain;
}

/// The 64 bytes that BLAKE3 gives for a header.
template <size_t words>
ADIT_DEVICE blake3::Block finish(const blake3::Chain& midstate, const std::array<uint32_t, words>& header) {
    constexpr size_t rest = words % 16;
    blake3::Block block{};
    ADIT_UNROLL
    for (size_t i = 0; i < rest; ++i) block[i] = header[words - rest + i];
    return blake3::extended(midstate, block, 0, 4 * rest, blake3::chunk_end | blake3::root);
}

ADIT_DEVICE blake3::Block padded(const uint32_t* half) {
    return {half[0], half[1], half[2], half[3], half[4], half[5], half[6], half[7]};
}

struct IronFish {
    using Header = std::array<uint32_t, iron_fish_header_bytes / 4>;

    ADIT_DEVICE static blake3::Block seed(const blake3::Chain& midstate, Header header, uint32_t nonce) {
        header.back() = swap_bytes(nonce);
        return finish(midstate, header);
    }

    /// In a team's first three lanes, the numbers of the three pages before their reduction.
    ADIT_DEVICE static uint32_t page_number(uint4 mix, uint32_t /*lane*/, uint32_t /*round*/) {
        return mix.x;
    }

    ADIT_DEVICE static uint32_t top_word(const blake3::Block& seed, const uint32_t* mix) {
        const blake3::Chain chain = blake3::compress(blake3::iv(), seed, 0, 64, blake3::chunk_start);
        return swap_bytes(blake3::compress(chain, padded(mix), 0, 32, blake3::chunk_end | blake3::root)[0]);
    }
};

struct Karlsen {
    using Header = std::array<uint32_t, karlsen_header_bytes / 4>;

    ADIT_DEVICE static blake3::Block seed(const blake3::Chain& midstate, Header header, uint32_t nonce) {
        header[header.size() - 2] = nonce;
        return padded(finish(midstate, header).data());
    }

    ADIT_DEVICE static uint32_t page_number(uint4 mix, uint32_t lane, uint32_t round) {
        const uint32_t group = mix.x ^ mix.y ^ mix.z ^ mix.w;
        const uint32_t second = __shfl_sync(all_lanes, group, lane + 3, team);
        const uint32_t third = __shfl_sync(all_lanes, group, lane + 6, team);
        return group ^ second ^ (lane == 2 ? round : third);
    }

    ADIT_DEVICE static uint32_t top_word(const blake3::Block& /*seed*/, const uint32_t* mix) {
        constexpr uint32_t flags = blake3::chunk_start | blake3::chunk_end | blake3::root;
        return blake3::compress(blake3::iv(), padded(mix), 0, 32, flags)[7];
    }
};

}  // namespace adit::kernels::fishhash
