#pragma once

#include "algo/primitives.hpp"

namespace adit::algo::dag {

inline constexpr size_t row_bytes = 64;    ///< Of the light cache, and of an item of the dataset.
inline constexpr size_t page_bytes = 128;  ///< Of the dataset.

/// All that decides a dataset which is made like Ethash's.
struct Shape {
    Hash256 seed{};
    uint32_t rows = 0;
    uint32_t pages = 0;
    uint32_t parents = 0;  ///< The rows of the light cache that make an item.
};

}  // namespace adit::algo::dag
