// What is counted of each graph, and what the host gets of it.
#pragma once

#include "cuckaroo/graph.hpp"
#include "engine.hpp"

namespace adit::kernels::cuckaroo {

/// In host memory, where kernels write it directly.
template <class Choice>
struct Report {
    uint32_t is_cancelled;  ///< By the host.
    uint32_t was_skipped;
    Dropped dropped;  ///< For lack of room in the buckets, the table and the core.
    uint32_t core_size;
    Edge core[Choice::max_core_edges];  ///< The edges that may be in a cycle.
};

/// What each graph starts afresh, as zeros.
template <class D>
struct GraphCounters {
    uint32_t sizes[D::rounds][D::buckets];
    uint32_t blocks_taken;
    uint32_t lost_lines;
    uint32_t links;
    uint32_t core_size;
};

}  // namespace adit::kernels::cuckaroo
