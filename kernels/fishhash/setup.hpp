// What FishHash and KarlsenHashV2 add to the setup of their dataset. An input is the header that BLAKE3 takes
// first, which ends with a nonce of 64 bits. A worker counts in its lower half.
#pragma once

#include "dag/setup.hpp"

namespace adit::kernels::fishhash {

enum class Coin : uint32_t { iron_fish, karlsen };

inline constexpr size_t coin_constant = dag::parents_constant + 1;

inline Coin coin_of(const Setup& setup) {
    return static_cast<Coin>(setup.constants.at(coin_constant));
}

inline constexpr size_t iron_fish_header_bytes = 180;
inline constexpr size_t karlsen_header_bytes = 80;

}  // namespace adit::kernels::fishhash
