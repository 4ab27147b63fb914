// What KawPow and Etchash need besides a scanner. It names no CUDA type.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace adit::kernels {

struct DatasetRecipe {
    std::span<const uint8_t> light_cache;  ///< Rows of 64 bytes. It outlives the scanner.
    uint32_t pages = 0;                    ///< Of two items each.
    uint32_t parents = 0;
};

/// A scanner's dataset, which has to be whole before the first batch. No batch may be in flight during a
/// call.
class Dataset {
public:
    using Item = std::array<uint32_t, 16>;

    Dataset() = default;
    Dataset(const Dataset&) = delete;
    Dataset& operator=(const Dataset&) = delete;
    virtual ~Dataset() = default;

    /// Makes the next part, in a fraction of a second, and gives the share that is done: 1 at the end.
    virtual double build_more() = 0;

    virtual Item item(uint32_t number) const = 0;
};

}  // namespace adit::kernels
