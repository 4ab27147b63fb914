// An Equihash header ends in a nonce of 32 bytes. A worker counts in the last four, its tail.
#pragma once

#include "algo/equihash/reference/parameters.hpp"
#include "algo/primitives.hpp"

namespace adit::algo::equihash {

inline constexpr size_t nonce_size = 32;
inline constexpr size_t tail_size = 4;

/// Big-endian, so that a pool's prefix that reaches into the tail only narrows the range of the count.
inline uint32_t tail_of(ByteView header) {
    return load_be<uint32_t>(&header[header_size - tail_size]);
}

inline Bytes with_tail(Bytes header, uint32_t tail) {
    store_be(&header.at(header_size - tail_size), tail);
    return header;
}

}  // namespace adit::algo::equihash
