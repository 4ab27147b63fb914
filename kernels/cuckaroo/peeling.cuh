// After the rounds, what is left is mostly long paths, of which a round would take only the ends. So the
// nodes go into a hash table, and a thread follows each path from its leaf. Latency limits these kernels.
#pragma once

#include "cuckaroo/buckets.cuh"
#include "cuckaroo/report.cuh"

namespace adit::kernels::cuckaroo {

/// A view, passed to kernels by value.
template <class D>
struct NodeTable {
    static constexpr uint32_t slots = 1U << D::table_bits;
    /// So that the table always has free slots.
    static constexpr uint32_t max_links = slots / 8 * 3;
    static_assert(D::table_bits <= 24);

    struct alignas(8) Slot {
        uint32_t key;  ///< Zero while it is free.
        /// The sum of `link_to` over the node's edges. With one edge, that names the neighbour.
        uint32_t links;
    };

    Slot* d_slots;
    uint2* d_links;  ///< The slots of each edge's nodes, on side U and side V.

    ADIT_DEVICE static uint32_t link_to(uint32_t slot) { return slot << 8 | 1; }
    /// It falls below zero where two threads remove the same edge from its two ends.
    ADIT_DEVICE static int degree(uint32_t links) { return static_cast<int8_t>(links); }
    ADIT_DEVICE static uint32_t key_of(uint32_t node, uint32_t side) { return 2 * node + side + 1; }
    ADIT_DEVICE uint32_t node_at(uint32_t slot) const { return (d_slots[slot].key - 1) / 2; }

    ADIT_DEVICE uint32_t slot_of(uint32_t key) const {
        for (uint32_t slot = key * 0x9e3779b1 >> (32 - D::table_bits);; slot = (slot + 1) % slots) {
            const uint32_t found = atomicCAS(&d_slots[slot].key, 0, key);
            if (found == 0 || found == key) return slot;
        }
    }
};

/// Lists the survivors of the last round, which was one of side V.
template <class D>
__global__ __launch_bounds__(D::scatter_threads, 1) void list_kernel(Buckets<D> from, const uint8_t* d_flags,
                                                                     NodeTable<D> table,
                                                                     GraphCounters<D>* d_counters) {
    if (from.are_empty()) return;
    for (FlaggedEdges<D> source(from, d_flags); !source.are_done(); source.advance()) {
        std::array<uint32_t, D::items> votes;
        uint32_t total = 0;
        ADIT_UNROLL
        for (uint32_t i = 0; i < D::items; ++i)
            total += count_ones(votes[i] = __ballot_sync(all_lanes, source.survives(i) != 0));
        uint32_t first = add_for_warp(&d_counters->links, total);
        ADIT_UNROLL
        for (uint32_t i = 0; i < D::items; first += count_ones(votes[i++])) {
            const uint32_t place = first + count_ones(votes[i] & ((1U << lane_number()) - 1));
            const Ends ends = source.turned(i);
            if (source.survives(i) != 0 && place < table.max_links)
                table.d_links[place] = {ends.node, ends.other};
        }
    }
}

template <class D, class Visit>
ADIT_DEVICE void for_each_link(const NodeTable<D>& table, const GraphCounters<D>* d_counters, Visit visit) {
    const uint32_t count = d_counters->links < table.max_links ? d_counters->links : table.max_links;
    for (uint32_t i = blockIdx.x * D::flag_threads + threadIdx.x; i < count; i += gridDim.x * D::flag_threads)
        visit(table.d_links[i]);
}

/// Replaces the listed nodes by their slots.
template <class D>
__global__ __launch_bounds__(D::flag_threads) void link_kernel(NodeTable<D> table,
                                                               const GraphCounters<D>* d_counters) {
    for_each_link(table, d_counters, [&](uint2& link) {
        const uint2 slots{table.slot_of(table.key_of(link.x, 0)), table.slot_of(table.key_of(link.y, 1))};
        atomicAdd(&table.d_slots[slots.x].links, table.link_to(slots.y));
        atomicAdd(&table.d_slots[slots.y].links, table.link_to(slots.x));
        link = slots;
    });
}

/// Each turn of its loop is one step, along a path or to the thread's next slot, so that no lane waits for
/// another's long path. The few paths of more than `max_path` steps are left to the host.
template <class D>
__global__ __launch_bounds__(D::flag_threads) void peel_kernel(NodeTable<D> table) {
    uint32_t next = blockIdx.x * D::flag_threads + threadIdx.x;
    uint32_t slot = 0;
    uint32_t links = 0;
    uint32_t steps = 0;
    ADIT_ROLLED
    for (;;) {
        if (table.degree(links) == 1 && ++steps <= D::max_path &&
            atomicCAS(&table.d_slots[slot].links, links, 0) == links) {
            const uint32_t back = table.link_to(slot);
            slot = links >> 8;
            links = atomicAdd(&table.d_slots[slot].links, 0 - back) - back;
        } else if (next < table.slots) {
            slot = next;
            links = __ldcg(&table.d_slots[slot].links);
            steps = 0;
            next += gridDim.x * D::flag_threads;
        } else {
            return;
        }
    }
}

template <class D>
__global__ __launch_bounds__(D::flag_threads) void core_kernel(NodeTable<D> table,
                                                               GraphCounters<D>* d_counters,
                                                               Report<typename D::Size>* report) {
    for_each_link(table, d_counters, [&](const uint2& link) {
        if (table.degree(table.d_slots[link.x].links) < 2 || table.degree(table.d_slots[link.y].links) < 2)
            return;
        const uint32_t place = atomicAdd(&d_counters->core_size, 1);
        if (place < D::max_core_edges) report->core[place] = {table.node_at(link.x), table.node_at(link.y)};
    });
}

}  // namespace adit::kernels::cuckaroo
