// The host's part of the search.
#pragma once

#include <span>
#include <vector>

#include "cuckaroo/siphash.cuh"

namespace adit::kernels::cuckaroo {

inline constexpr uint32_t proof_edges = 42;

/// An input is the upper four bytes of the nonce, big-endian, and then the job's hash.
Keys keys_of(std::span<const uint8_t> input, uint32_t nonce);

/// Its nodes on side U and on side V.
using Edge = std::array<uint32_t, 2>;

using Cycle = std::array<Edge, proof_edges>;

/// Every cycle of 42 edges, once. It gives up on a tangle that no random graph has.
std::vector<Cycle> find_cycles(std::span<const Edge> edges);

/// A candidate's solution for each cycle: the numbers of its edges, ascending, as little-endian words. An
/// edge that is not among `numbers` was never in the graph. It gets number 0, so that the card is found out.
std::vector<std::vector<uint8_t>> solutions_of(const std::vector<Cycle>& cycles, const Keys& keys,
                                               uint32_t bits, const std::vector<uint32_t>& numbers);

}  // namespace adit::kernels::cuckaroo
