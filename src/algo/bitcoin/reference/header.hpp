#pragma once

#include "algo/primitives.hpp"

namespace adit::algo::bitcoin {

inline constexpr size_t previous_block_offset = 4;
inline constexpr size_t root_offset = 36;
inline constexpr size_t time_offset = 68;
inline constexpr size_t bits_offset = 72;
inline constexpr size_t nonce_offset = 76;

// Only where the conventions have a vote.
inline constexpr size_t vote_offset = 80;
inline constexpr size_t reward_offset = 82;

inline uint32_t nonce_of(ByteView header) {
    return load_le<uint32_t>(&header[nonce_offset]);
}

inline Bytes with_nonce(Bytes header, uint32_t nonce) {
    store_le(&header.at(nonce_offset), nonce);
    return header;
}

}  // namespace adit::algo::bitcoin
