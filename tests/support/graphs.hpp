// For the tests of the Cuckaroo solver, on the emulated card and a real one.
#pragma once

#include <set>

#include "algo/cuckaroo/algorithm.hpp"
#include "support/engines.hpp"

namespace adit::test {

using Proofs = std::set<algo::cuckaroo::EdgeList>;

/// With a job's hash of zeros.
inline algo::Position graph_at(uint64_t nonce) {
    return algo::cuckaroo::position_of(nonce, {});
}

inline void launch_graph(kernels::Engine& solver, const algo::Position& graph) {
    solver.launch({.input = graph.input, .first_nonce = graph.nonce});
}

inline Proofs proofs_of(const kernels::BatchResult& result) {
    Proofs proofs;
    for (const kernels::Candidate& candidate : result.candidates)
        proofs.insert(algo::cuckaroo::edges_of(candidate.solution));
    return proofs;
}

/// At the test size.
inline Proofs exact_proofs(uint64_t nonce) {
    const auto all = algo::cuckaroo::all_proofs(algo::cuckaroo::Graph::of(19, nonce, {}));
    return {all.begin(), all.end()};
}

/// Of the graphs from nonce `first` on, with as many in flight as the solver takes.
inline std::vector<kernels::BatchResult> solve_graphs(kernels::Engine& solver, uint64_t first, size_t count) {
    std::vector<kernels::BatchResult> results;
    for (size_t launched = 0; results.size() < count;) {
        if (launched < count && launched - results.size() < solver.queue_depth().most) {
            launch_graph(solver, graph_at(first + launched++));
        } else {
            results.push_back(collect(solver));
        }
    }
    return results;
}

}  // namespace adit::test
