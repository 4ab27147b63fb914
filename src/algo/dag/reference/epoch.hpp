// From a block's height to the size and the seed of its dataset.
#pragma once

#include "algo/primitives.hpp"

namespace adit::algo::dag {

inline constexpr size_t row_bytes = 64;    ///< Of the light cache, and of an item of the dataset.
inline constexpr size_t page_bytes = 128;  ///< Of the dataset.

/// A dataset of 17 GiB, and a light cache of 272 MiB.
inline constexpr uint32_t last_epoch = 2047;

struct Epoch {
    uint32_t number = 0;  ///< It decides the sizes.
    uint32_t seed_steps = 0;

    uint32_t rows() const;
    uint32_t pages() const;
    Hash256 seed() const;

    bool operator==(const Epoch&) const = default;
};

/// Whether any epoch of any chain has it.
bool is_seed(const Hash256& seed);

struct Rule {
    uint32_t epoch_length = 0;
    /// Epochs are twice as long from this height on, and take two steps of the seed each.
    uint32_t doubled_from = UINT32_MAX;
    uint32_t parents = 0;  ///< The rows of the light cache that make an item.

    /// The chain on 26 December 2026, and its pace.
    uint32_t known_height = 0;
    double seconds_per_block = 0;

    uint32_t last_height() const;

    /// These take a height up to the last.
    Epoch epoch_at(uint32_t height) const;
    uint32_t next_epoch_start(uint32_t height) const;

    /// The first height with this seed, if there is one.
    std::optional<uint32_t> height_of_seed(const Hash256& seed) const;

    /// An estimate, and never below the known height.
    uint32_t height_at(int64_t seconds_since_1970) const;
};

}  // namespace adit::algo::dag
