// Tari's Cuckaroo: the graph is Grin's first Cuckaroo, with Tari's own keys and proof hash.
#pragma once

#include "algo/primitives.hpp"

namespace adit::algo::cuckaroo {

inline constexpr size_t proof_size = 42;

/// The numbers of edges.
using EdgeList = std::vector<uint32_t>;

/// Its nodes on side U and on side V. The two sides share no node.
using Edge = std::array<uint32_t, 2>;

struct Graph {
    static constexpr uint32_t block_size = 64;

    static Graph of(uint32_t bits, uint64_t nonce, const Hash256& job_hash);

    /// The edges from number `block_size * number` on.
    std::array<Edge, block_size> block(uint32_t number) const;

    uint32_t bits;  ///< Of an edge's number, and of a node's.
    std::array<uint64_t, 4> keys;
};

/// A line for the first rule that the edges break, which starts with the rule's name. Nothing for a proof.
std::optional<std::string> broken_rule(const Graph& graph, const EdgeList& edges);

/// A big-endian number.
Hash256 proof_hash(uint32_t bits, const EdgeList& edges);

/// Every proof, by an exact search that holds the whole graph.
std::vector<EdgeList> all_proofs(const Graph& graph);

}  // namespace adit::algo::cuckaroo
