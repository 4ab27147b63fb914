// From a nonce's values to its hash. A thread has the two Keccaks, and a team of eight lanes reads each page.
#pragma once

#include "cuda/read_once.cuh"
#include "dag/walk.cuh"
#include "octopus/polynomial.cuh"
#include "primitives/keccak256.cuh"

namespace adit::kernels::octopus {
namespace walk_detail {

using dag::fnv;

inline constexpr uint32_t team = 8;
inline constexpr uint32_t page_bytes = 256;
inline constexpr uint32_t hashes_at_once = 4;

/// A nonce has twelve pieces of its warp's shared memory: eight of values, which give way to the words of its
/// mix, and four of its seed.
inline constexpr uint32_t first_seed_piece = 8;

/// Neither one piece of all nonces nor all pieces of one have a bank conflict.
ADIT_DEVICE uint4& piece_of(uint32_t lane, uint32_t piece) {
    return shared_memory<uint4>()[threadIdx.x / warp_size * (shared_words / 4) + piece * warp_size +
                                  (lane ^ piece % team)];
}

ADIT_DEVICE uint4 fnv(uint4 a, uint4 b) {
    return {fnv(a.x, b.x), fnv(a.y, b.y), fnv(a.z, b.z), fnv(a.w, b.w)};
}

ADIT_DEVICE uint32_t folded(uint4 piece) {
    return fnv(fnv(fnv(piece.x, piece.y), piece.z), piece.w);
}

/// Lane k of a team has pieces k and k + 8 of a mix, so it chooses the pages of steps 4 k to 4 k + 3.
class Walker {
public:
    Walker() = default;

    ADIT_DEVICE explicit Walker(uint32_t member) {
        const uint32_t k = threadIdx.x % team;
        front_ = back_ = piece_of(member, first_seed_piece + k % 4);
        const uint4 values = piece_of(member, k);
        const uint32_t salt = piece_of(member, first_seed_piece).x ^ 4 * k;
        salts_ = fnv({salt ^ values.x, salt ^ 1 ^ values.y, salt ^ 2 ^ values.z, salt ^ 3 ^ values.w}, {});
    }

    ADIT_DEVICE uint32_t choice(uint32_t word) const {
        return std::array{salts_.x ^ front_.x, salts_.y ^ front_.y, salts_.z ^ front_.z,
                          salts_.w ^ front_.w}[word];
    }

    ADIT_DEVICE void absorb(uint4 front, uint4 back) {
        front_ = fnv(front_, front);
        back_ = fnv(back_, back);
    }

    ADIT_DEVICE uint32_t mix_word() const { return fnv(folded(front_), folded(back_)); }

private:
    uint4 front_, back_, salts_;
};

/// For some members of each team, whose reads are under way together.
ADIT_DEVICE void walk(uint32_t first_member, const uint4* d_dataset, dag::Modulus pages) {
    const uint32_t k = threadIdx.x % team;
    const auto* d_first_piece = reinterpret_cast<const std::byte*>(d_dataset + k);
    Walker walkers[hashes_at_once];
    ADIT_UNROLL
    for (uint32_t i = 0; i < hashes_at_once; ++i) walkers[i] = Walker(first_member + i);

    ADIT_ROLLED
    for (uint32_t chooser = 0; chooser < team; ++chooser) {
        ADIT_UNROLL
        for (uint32_t word = 0; word < 4; ++word) {
            uint4 read[hashes_at_once][2];
            ADIT_UNROLL
            for (uint32_t i = 0; i < hashes_at_once; ++i) {
                const uint32_t page =
                    __shfl_sync(all_lanes, pages.reduce(walkers[i].choice(word)), chooser, team);
                const auto* d_piece =
                    reinterpret_cast<const uint4*>(d_first_piece + wide_product(page, page_bytes));
                read[i][0] = read_once(d_piece);
                read[i][1] = read_once(d_piece + team);
            }
            ADIT_UNROLL
            for (uint32_t i = 0; i < hashes_at_once; ++i) walkers[i].absorb(read[i][0], read[i][1]);
        }
    }
    ADIT_UNROLL
    for (uint32_t i = 0; i < hashes_at_once; ++i) piece_of(first_member + i, k).x = walkers[i].mix_word();
}

ADIT_DEVICE void store_start(const Digest256& header_hash, const Column& values) {
    uint64_t digest = 0;
    ADIT_UNROLL
    for (const uint32_t value : values) digest = digest * 0x01000193 ^ value;
    ADIT_UNROLL
    for (uint32_t i = 0; i < first_seed_piece; ++i)
        piece_of(lane_number(), i) = {values[4 * i], values[4 * i + 1], values[4 * i + 2], values[4 * i + 3]};

    const Digest seed =
        keccak512(std::array{header_hash[0], header_hash[1], header_hash[2], header_hash[3], digest});
    ADIT_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
        piece_of(lane_number(), first_seed_piece + i) = {low(seed[2 * i]), high(seed[2 * i]),
                                                         low(seed[2 * i + 1]), high(seed[2 * i + 1])};
    }
}

ADIT_DEVICE std::array<uint64_t, 12> seed_and_mix() {
    std::array<uint64_t, 12> message;
    ADIT_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
        const uint4 piece = piece_of(lane_number(), first_seed_piece + i);
        message[2 * i] = join(piece.x, piece.y);
        message[2 * i + 1] = join(piece.z, piece.w);
        message[8 + i] = join(piece_of(lane_number(), 2 * i).x, piece_of(lane_number(), 2 * i + 1).x);
    }
    return message;
}

}  // namespace walk_detail

/// Of the hash. Whole warps call it.
ADIT_DEVICE uint32_t top_word(const Digest256& header_hash, const Column& values, const uint4* d_dataset,
                              dag::Modulus pages) {
    using namespace walk_detail;
    store_start(header_hash, values);
    __syncwarp();
    ADIT_ROLLED
    for (uint32_t first = 0; first < team; first += hashes_at_once)
        walk(lane_number() / team * team + first, d_dataset, pages);
    __syncwarp();
    const auto message = seed_and_mix();
    __syncwarp();
    return swap_bytes(low(keccak256(message)[0]));
}

}  // namespace adit::kernels::octopus
