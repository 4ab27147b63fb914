// The kernels of one side's puzzle, each fitted to the shared memory that a block may have.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "cuda/cuda_engine.cuh"
#include "equihash/recovery.cuh"
#include "equihash/round.cuh"
#include "equihash/workspace.cuh"

namespace adit::kernels::equihash {

/// Its kernels take the puzzle from the PuzzleState, so their arguments never change.
template <class D>
class Pipeline {
public:
    Pipeline(const Side<D>& side, const EngineOptions& options)
        : side_(side), options_(options), d_counters_(&side.d_state->counters) {
        require_shared(options, least_shared_bytes);
        hashing_ = hashing_step();
        add_rounds(std::make_integer_sequence<uint32_t, D::k - 1>());
        rounds_.push_back(step(last_round_kernel<D>, D::threads, sizeof(LastRound<D>), side.layers[D::k - 1],
                               side.candidates, d_counters_->tasks_taken + D::k, &d_counters_->dropped));
        add_recovery();
    }

    /// On so much of the card. Launches for one puzzle share its chunks out among them.
    void hash(cudaStream_t stream, uint32_t percent = 100) const { hashing_(stream, percent); }

    /// The first round keeps to its `percent`, so that the other kernel finds room. The others have blocks
    /// waiting for any multiprocessor that comes free.
    void pair_up(cudaStream_t stream, uint32_t percent = 100) const {
        for (size_t i = 0; i < D::k; ++i) rounds_[i](stream, i == 0 ? percent : 100);
    }

    /// A search and a weeding for each layer, and the report.
    void recover(cudaStream_t stream) const {
        for (const Step& recovery_step : recovery_) recovery_step(stream, 100);
    }

private:
    using Step = std::function<void(cudaStream_t, uint32_t percent)>;

    static constexpr Window least_window{128};
    static constexpr uint32_t least_shared_bytes =
        larger(larger(sizeof(Tasks) + sizeof(Histogram<D>) + Join<D, 0>::area_bytes, sizeof(ParentSearch<D>)),
               sizeof(HashingHead) + Scatter<D, 0>::shared_bytes(least_window));
    static_assert(least_shared_bytes <= 48 * 1024);

    template <class... Parameters>
    Step step(void (*kernel)(Parameters...), int threads, size_t shared_bytes,
              std::type_identity_t<Parameters>... arguments) const {
        const ResidentKernel<Parameters...> resident(kernel, threads, options_, shared_bytes);
        return [=](cudaStream_t stream, uint32_t percent) { resident.part(percent)(stream, arguments...); };
    }

    Step hashing_step() const {
        using Scatterer = Scatter<D, 0>;
        const Window window =
            Scatterer::fitting_window(D::hashes_in_chunk, shared_limit(options_) - sizeof(HashingHead));
        return step(hash_kernel<D>, D::threads, sizeof(HashingHead) + Scatterer::shared_bytes(window),
                    &side_.d_state->midstate, side_.layers[0], side_.d_leaf_marks, d_counters_->tasks_taken,
                    window);
    }

    template <uint32_t... layers>
    void add_rounds(std::integer_sequence<uint32_t, layers...> /*all*/) {
        (rounds_.push_back(round_step<layers>()), ...);
    }

    template <uint32_t layer, bool parks = D::record_words(layer) >= D::wide_words>
    Step round_step() const {
        using Scatterer = Scatter<D, layer + 1>;
        constexpr uint32_t join_bytes = Join<D, layer, parks>::area_bytes;
        if (parks && sizeof(Tasks) + Scatterer::fixed_bytes + join_bytes > shared_limit(options_))
            return round_step<layer, false>();
        const Window window =
            Scatterer::fitting_window(D::max_pairs, shared_limit(options_) - sizeof(Tasks), join_bytes);
        return step(
            round_kernel<D, layer, parks>, D::threads,
            sizeof(Tasks) + larger(sizeof(Histogram<D>) + join_bytes, Scatterer::shared_bytes(window)),
            side_.layers[layer], side_.layers[layer + 1], d_counters_->tasks_taken + layer + 1,
            &d_counters_->dropped, window);
    }

    void add_recovery() {
        constexpr size_t leaves_bytes = D::leaves * sizeof(uint32_t);
        const auto& layers = side_.layers;
        const Candidates<D>& candidates = side_.candidates;
        for (uint32_t depth = 2; depth <= D::k + 1; ++depth) {
            if (depth <= D::k) {
                const uint32_t layer = D::k - depth;
                recovery_.push_back(step(parents_kernel<D>, D::threads, sizeof(ParentSearch<D>),
                                         layers[layer], layers[layer + 1], layer, candidates));
            } else {
                recovery_.push_back(step(leaves_kernel<D>, tree_threads<D>, sizeof(LeafSearch<D>),
                                         &side_.d_state->midstate, layers[0], side_.d_leaf_marks,
                                         candidates));
            }
            recovery_.push_back(
                step(weed_kernel<D>, tree_threads<D>, leaves_bytes, candidates, layers[1], depth));
        }
        recovery_.push_back(step(report_kernel<D>, tree_threads<D>, 2 * leaves_bytes, candidates,
                                 &d_counters_->dropped, &side_.d_state->report));
    }

    Side<D> side_;
    EngineOptions options_;
    typename PuzzleState<D>::Counters* d_counters_;
    Step hashing_;
    std::vector<Step> rounds_;
    std::vector<Step> recovery_;
};

}  // namespace adit::kernels::equihash
