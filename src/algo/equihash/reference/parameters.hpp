#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace adit::algo::equihash {

inline constexpr size_t header_size = 140;
inline constexpr size_t personalization_size = 8;

/// A solution is 2^k indices whose hashes of n bits xor to zero, a digit at each height of their tree.
struct Parameters {
    std::string_view name;
    uint32_t n;
    uint32_t k;

    constexpr uint32_t digit_bits() const { return n / (k + 1); }
    constexpr uint32_t index_bits() const { return digit_bits() + 1; }
    constexpr uint32_t index_count() const { return 1U << index_bits(); }
    constexpr uint32_t hashes_in_call() const { return 512 / n; }
    constexpr size_t hash_size() const { return n / 8; }
    constexpr size_t solution_indices() const { return size_t{1} << k; }
    constexpr size_t solution_size() const { return solution_indices() * index_bits() / 8; }
};

inline constexpr std::array<Parameters, 5> parameter_sets = {{{"equihash_144_5", 144, 5},
                                                              {"equihash_192_7", 192, 7},
                                                              {"equihash_200_9", 200, 9},
                                                              {"equihash_96_5", 96, 5},
                                                              {"equihash_48_5", 48, 5}}};

/// Null for any other name.
constexpr const Parameters* find_parameters(std::string_view name) {
    for (const Parameters& parameters : parameter_sets) {
        if (parameters.name == name) return &parameters;
    }
    return nullptr;
}

}  // namespace adit::algo::equihash
