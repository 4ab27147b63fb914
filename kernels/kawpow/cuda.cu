// The engine of KawPow's family. Its kernel comes with each program: see program.hpp.
#include <optional>

#include "cuda/loaded_kernel.cuh"
#include "dag/dag_engine.cuh"
#include "kawpow/search.cuh"
#include "primitives/header.cuh"

namespace adit::kernels::kawpow {
namespace {

class KawpowEngine final : public dag::DagEngine {
public:
    explicit KawpowEngine(const EngineOptions& options)
        : DagEngine(options), max_blocks_(options.max_blocks) {
        require_shared(options, sizeof(Shared));
    }

    uint32_t min_batch() const override { return blocks_ * threads; }
    uint32_t max_batch() const override { return 1U << 26; }

    double prepare(const Setup& setup) override {
        if (const double built = DagEngine::prepare(setup); built < 1) return built;
        flavor_ = flavors.at(setup.constants.at(dag::flavor_constant));
        search_.emplace(setup.resources.at(dag::program_resource), "kawpow_search", threads, sizeof(Shared));
        blocks_ = std::min(search_->resident_blocks(), max_blocks_);
        return 1;
    }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        Arguments arguments{header_words<dag::InputWords>(batch.input),
                            batch.first_nonce,
                            batch.count,
                            batch.filter,
                            dag::Modulus(pages() / 2),
                            d_pieces(),
                            tally,
                            flavor_.padding,
                            flavor_.has_short_seed};
        search_.value()(stream, blocks_, &arguments);
    }

    uint32_t max_blocks_;
    uint32_t blocks_ = 1;
    Flavor flavor_;
    std::optional<LoadedKernel> search_;
};

[[maybe_unused]] const bool registered = register_for_each_flavor<KawpowEngine>();

}  // namespace
}  // namespace adit::kernels::kawpow
