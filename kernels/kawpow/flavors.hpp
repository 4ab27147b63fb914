// How the members of the ProgPoW family differ, as their kernels need to know it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "engine.hpp"

namespace adit::kernels::kawpow {

/// What fills up the states of the two Keccaks.
struct Padding {
    std::array<uint32_t, 15> first{};
    std::array<uint32_t, 9> last{};
};

struct Flavor {
    const char* name = nullptr;
    uint32_t registers = 32;
    uint32_t table_steps = 11;
    uint32_t math_steps = 18;
    uint32_t math_shift = 0;  ///< Added to the choice among the random maths.
    /// As in ProgPoW 0.9.2: the seed is 64 big-endian bits, and the header's hash enters the last Keccak too.
    bool has_short_seed = false;
    Padding padding;
};

constexpr Padding padding_of(std::string_view letters) {
    Padding padding;
    std::ranges::copy(letters, padding.first.begin());
    std::copy_n(letters.begin(), padding.last.size(), padding.last.begin());
    return padding;
}

/// A setup names one by its place.
inline constexpr std::array<Flavor, 5> flavors = {{
    {.name = "kawpow", .padding = padding_of("rAVENCOINKAWPOW")},
    {.name = "firopow",
     .padding = {{1, 0, 0, 0, 0, 0, 0, 0, 0x80008081}, {0, 1, 0, 0, 0, 0, 0, 0, 0x80008081}}},
    {.name = "evrprogpow", .padding = padding_of("EVRMORE-PROGPOW")},
    {.name = "meowpow",
     .registers = 16,
     .table_steps = 6,
     .math_steps = 9,
     .padding = padding_of("MEOWCOINMEOWPOW")},
    {.name = "progpowz",
     .table_steps = 12,
     .math_steps = 20,
     .math_shift = 9,
     .has_short_seed = true,
     .padding = {}},
}};

constexpr uint32_t place_of_flavor(std::string_view name) {
    return std::ranges::find(flavors, name, &Flavor::name) - flavors.begin();
}

template <class Implementation>
bool register_for_each_flavor() noexcept {
    for (const Flavor& flavor : flavors) register_engine<Implementation>(flavor.name);
    return true;
}

}  // namespace adit::kernels::kawpow
