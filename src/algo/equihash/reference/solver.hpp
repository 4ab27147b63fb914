// Wagner's algorithm in its plainest form. It has no buckets to overflow, so it finds every solution.
#pragma once

#include "algo/equihash/reference/puzzle.hpp"

namespace adit::algo::equihash {

/// Whether `solve` takes the set: 48,5 and 96,5. The others would need gigabytes of the host's memory.
constexpr bool is_small(const Parameters& parameters) {
    return parameters.digit_bits() <= 16;
}

/// All solutions, in the minimal encoding. Throws std::invalid_argument unless the set is small.
std::vector<Bytes> solve(const Puzzle& puzzle);

}  // namespace adit::algo::equihash
