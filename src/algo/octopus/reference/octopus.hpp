// Conflux's proof of work: Ethash's dataset, and a walk that the values of a polynomial steer.
#pragma once

#include "algo/dag/reference/dataset.hpp"
#include "algo/dag/reference/input.hpp"

namespace adit::algo::octopus {

/// The blocks with one dataset.
inline constexpr uint32_t stage_length = 1U << 19;
/// A dataset of 20 GiB, in about 2040.
inline constexpr uint32_t last_stage = 1023;

/// It counts Ethash's pages, two of which make one of Octopus.
dag::Shape shape_of_stage(uint32_t stage);

/// A job's 1,024 points, in order.
std::vector<uint32_t> points_of(const Hash256& header_hash);

/// The most significant byte comes first.
Hash256 hash(const dag::Dataset& dataset, const dag::Input& input);

}  // namespace adit::algo::octopus
