// The rounds carry no edge numbers. For the rare graph with a cycle, all edges are made again.
#pragma once

#include "cuckaroo/graph.hpp"
#include "cuda/cuda_engine.cuh"

namespace adit::kernels::cuckaroo {

/// The nodes on side U of a graph's cycles, of which each has 21.
struct WantedNodes {
    static constexpr uint32_t capacity = 128;

    uint32_t count;
    uint32_t nodes[capacity];
};

/// A bit for the low bits of each wanted node.
struct NodeFilter {
    static constexpr uint32_t size = 512;

    ADIT_DEVICE uint32_t& word(uint32_t node) { return words[node / 32 % size]; }

    uint32_t words[size];
};

inline constexpr uint32_t recovery_threads = 128;

/// Reports the number of each edge that has a wanted node. A node has three on average.
template <uint32_t bits>
__global__ __launch_bounds__(recovery_threads) void recovery_kernel(Keys keys, WantedNodes wanted,
                                                                    Tally tally) {
    constexpr uint32_t step = 8;
    NodeFilter& filter = *shared_memory<NodeFilter>();
    for (uint32_t i = threadIdx.x; i < NodeFilter::size; i += recovery_threads) filter.words[i] = 0;
    __syncthreads();
    if (threadIdx.x < wanted.count)
        atomicOr(&filter.word(wanted.nodes[threadIdx.x]), 1U << wanted.nodes[threadIdx.x] % 32);
    __syncthreads();

    const uint32_t first_edge = (blockIdx.x * recovery_threads + threadIdx.x) * edges_in_block;
    std::array<uint32_t, edges_in_block> held{};
    const auto move_down = [&] {
        ADIT_UNROLL
        for (uint32_t i = 0; i + step < edges_in_block; ++i) held[i] = held[i + step];
    };
    SipHash hash(keys);
    ADIT_ROLLED
    for (uint32_t first = 0; first < edges_in_block; first += step) {
        move_down();
        ADIT_UNROLL
        for (uint32_t i = 0; i < step; ++i)
            held[edges_in_block - step + i] = low(hash.next(first_edge + first + i));
    }
    const uint32_t last = std::exchange(held.back(), 0);
    ADIT_ROLLED
    for (uint32_t first = 0; first < edges_in_block; first += step, move_down()) {
        ADIT_UNROLL
        for (uint32_t i = 0; i < step; ++i) {
            const uint32_t node = (held[i] ^ last) % (1U << bits);
            if ((filter.word(node) >> node % 32 & 1) == 0) continue;
            ADIT_ROLLED
            for (uint32_t place = 0; place < wanted.count; ++place) {
                if (wanted.nodes[place] == node) tally.report(first_edge + first + i);
            }
        }
    }
}

/// Finds the numbers of the edges of one graph's cycles, beside the work on the next graphs.
template <uint32_t bits>
class Recovery {
public:
    /// Kernels that are still in flight would write to freed memory.
    ~Recovery() { cudaStreamSynchronize(stream_.get()); }

    void start(const Keys& keys, const std::vector<Cycle>& cycles) {
        WantedNodes wanted{};
        for (const Cycle& cycle : cycles) {
            for (const Edge& edge : cycle) {
                if (wanted.count < WantedNodes::capacity &&
                    std::count(wanted.nodes, wanted.nodes + wanted.count, edge[0]) == 0)
                    wanted.nodes[wanted.count++] = edge[0];
            }
        }
        *results_ = {};
        check(cudaMemsetAsync(d_counters_.get(), 0, sizeof(Counters), stream_.get()), "clear counters");
        launch_kernel(recovery_kernel<bits>, (1U << bits) / edges_in_block / recovery_threads,
                      recovery_threads, sizeof(NodeFilter), stream_.get(), keys, wanted,
                      Tally{d_counters_.get(), results_.get()});
        check(cudaGetLastError(), "launch a kernel");
        check(cudaEventRecord(done_.get(), stream_.get()), "mark a search's end");
    }

    /// Once it is done: the numbers of those edges, among others.
    std::optional<std::vector<uint32_t>> poll() const {
        if (!has_happened(done_, "find a cycle's edges")) return std::nullopt;
        std::vector<uint32_t> numbers;
        for (const uint64_t number : results_->candidates) {
            if (number != 0) numbers.push_back(static_cast<uint32_t>(number - 1));
        }
        return numbers;
    }

private:
    Stream stream_ = make_urgent_stream();
    Event done_ = make_event();
    DeviceMemory<Counters> d_counters_ = allocate_on_device<Counters>();
    PinnedMemory<Results> results_ = allocate_pinned<Results>();
};

}  // namespace adit::kernels::cuckaroo
