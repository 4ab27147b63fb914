// An input is a header, whose last eight bytes are the nonce. Iron Fish writes that big-endian, and Karlsen
// little-endian.
#pragma once

#include "algo/primitives.hpp"
#include "fishhash/setup.hpp"

namespace adit::algo::fishhash {

using kernels::fishhash::Coin;
using kernels::fishhash::iron_fish_header_bytes;

inline Bytes with_nonce(Coin coin, ByteView header, uint64_t nonce) {
    Bytes changed(header.begin(), header.end());
    uint8_t* place = std::span(changed).last<sizeof nonce>().data();
    coin == Coin::iron_fish ? store_be(place, nonce) : store_le(place, nonce);
    return changed;
}

/// With the lower half in which a worker counts.
inline uint64_t whole_nonce(Coin coin, ByteView header, uint32_t lower) {
    const uint8_t* place = header.last<sizeof(uint64_t)>().data();
    const uint32_t upper = coin == Coin::iron_fish ? load_be<uint32_t>(place) : load_le<uint32_t>(place + 4);
    return uint64_t{upper} << 32 | lower;
}

}  // namespace adit::algo::fishhash
