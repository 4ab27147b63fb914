// The kernels of one puzzle in their order, each fitted to the shared memory that a block may have.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "cuda/cuda_scanner.cuh"
#include "equihash/recovery.cuh"
#include "equihash/round.cuh"
#include "equihash/workspace.cuh"

namespace adit::kernels::equihash {

template <class D>
class Pipeline {
public:
    using Step = std::function<void(cudaStream_t)>;

    Pipeline(const Workspace<D>& workspace, const ScannerOptions& options)
        : workspace_(workspace), options_(options), d_dropped_(&workspace.d_state->counters.dropped) {
        require_shared(options, least_shared_bytes);
        add_hashing();
        add_rounds(std::make_integer_sequence<uint32_t, D::k - 1>());
        add(last_round_kernel<D>, D::threads, sizeof(Matcher<D>), workspace.layers[D::k - 1],
            workspace.candidates, d_dropped_);
        add_recovery();
    }

    /// Hashing, the k rounds, a search and a weeding for each layer, and the report. They take the puzzle
    /// from the PuzzleState, so their arguments never change.
    const std::vector<Step>& steps() const { return steps_; }

private:
    static constexpr Window least_window{128};
    static constexpr uint32_t least_shared_bytes =
        larger(larger(sizeof(Histogram<D>) + Join<D, 0>::area_bytes, sizeof(ParentSearch<D>)),
               sizeof(Midstate) + Scatter<D, D::record_words(0)>::shared_bytes(least_window));
    static_assert(least_shared_bytes <= 48 * 1024);

    template <class... Parameters>
    void add(void (*kernel)(Parameters...), int threads, size_t shared_bytes,
             std::type_identity_t<Parameters>... arguments) {
        const ResidentKernel<Parameters...> resident(kernel, threads, options_, shared_bytes);
        steps_.emplace_back([=](cudaStream_t stream) { resident(stream, arguments...); });
    }

    void add_hashing() {
        using Scatterer = Scatter<D, D::record_words(0)>;
        const Window window =
            Scatterer::fitting_window(D::hashes_in_chunk, shared_limit(options_) - sizeof(Midstate));
        add(hash_kernel<D>, D::threads, sizeof(Midstate) + Scatterer::shared_bytes(window),
            &workspace_.d_state->midstate, workspace_.layers[0], workspace_.d_leaf_buckets, window);
    }

    template <uint32_t... layers>
    void add_rounds(std::integer_sequence<uint32_t, layers...> /*all*/) {
        (add_round<layers>(), ...);
    }

    template <uint32_t layer>
    void add_round() {
        using Scatterer = Scatter<D, D::record_words(layer + 1)>;
        constexpr uint32_t join_bytes = Join<D, layer>::area_bytes;
        const Window window = Scatterer::fitting_window(D::max_pairs, shared_limit(options_), join_bytes);
        add(round_kernel<D, layer>, D::threads,
            larger(sizeof(Histogram<D>) + join_bytes, Scatterer::shared_bytes(window)),
            workspace_.layers[layer], workspace_.layers[layer + 1], d_dropped_, window);
    }

    void add_recovery() {
        constexpr size_t leaves_bytes = D::leaves * sizeof(uint32_t);
        const auto& layers = workspace_.layers;
        const Candidates<D>& candidates = workspace_.candidates;
        for (uint32_t depth = 2; depth <= D::k + 1; ++depth) {
            if (depth <= D::k) {
                const uint32_t layer = D::k - depth;
                add(parents_kernel<D>, D::threads, sizeof(ParentSearch<D>), layers[layer], layers[layer + 1],
                    layer, candidates);
            } else {
                add(leaves_kernel<D>, tree_threads<D>, sizeof(LeafSearch), &workspace_.d_state->midstate,
                    layers[0], workspace_.d_leaf_buckets, candidates);
            }
            add(weed_kernel<D>, tree_threads<D>, leaves_bytes, candidates, depth);
        }
        add(report_kernel<D>, tree_threads<D>, 2 * leaves_bytes, candidates, d_dropped_,
            &workspace_.d_state->report);
    }

    const Workspace<D>& workspace_;
    ScannerOptions options_;
    Dropped* d_dropped_;
    std::vector<Step> steps_;
};

}  // namespace adit::kernels::equihash
