// From a block's height to the size and the seed of its dataset.
#pragma once

#include "algo/dag/reference/shape.hpp"

namespace adit::algo::dag {

/// A dataset of 17 GiB, and a light cache of 272 MiB.
inline constexpr uint32_t last_epoch = 2047;

/// For a limit that is even.
uint32_t largest_prime_under(uint32_t limit);

struct Epoch {
    uint32_t number = 0;  ///< It decides the sizes.
    uint32_t seed_steps = 0;

    Hash256 seed() const;

    bool operator==(const Epoch&) const = default;
};

/// Nothing unless some epoch of some chain has it.
std::optional<uint32_t> steps_of_seed(const Hash256& seed);

struct Rule {
    uint32_t epoch_length = 0;
    /// Epochs are twice as long from this height on, and take two steps of the seed each.
    uint32_t doubled_from = UINT32_MAX;
    uint32_t parents = 0;  ///< The rows of the light cache that make an item.

    /// The chain on 26 December 2026, and its pace.
    uint32_t known_height = 0;
    double seconds_per_block = 0;

    uint32_t first_pages = 1U << 23;
    /// From this epoch on, the sizes are those of an epoch with four times the number.
    uint32_t quadrupled_from = UINT32_MAX;
    /// Every epoch after the first of these is replaced by the second.
    uint32_t last_growing_epoch = UINT32_MAX;
    uint32_t terminal_epoch = 0;

    uint32_t last_height() const;

    /// These take a height up to the last.
    Epoch epoch_at(uint32_t height) const;
    uint32_t next_epoch_start(uint32_t height) const;

    Shape shape_of(const Epoch& epoch) const;

    /// The first height with this seed, if there is one.
    std::optional<uint32_t> height_of_seed(const Hash256& seed) const;

    /// An estimate, and never below the known height.
    uint32_t height_at(int64_t seconds_since_1970) const;
};

}  // namespace adit::algo::dag
