#include "worker/scanners.hpp"

#include <queue>

#include "pow/dag/hashes.hpp"

namespace adit::worker {
namespace {

class PlainDagScanner final : public kernels::Scanner, kernels::Dataset {
public:
    PlainDagScanner(const pow::dag::Rule& rule, const kernels::DatasetRecipe& recipe)
        : rule_(rule), items_(recipe.light_cache, recipe.pages, recipe.parents) {}

    uint32_t min_batch() const override { return 1; }
    uint32_t max_batch() const override { return kernels::BatchResult::max_candidates; }
    Dataset* dataset() override { return this; }
    double build_more() override { return 1; }
    Item item(uint32_t number) const override { return items_.item(number); }

    void launch(const kernels::Batch& batch) override {
        queued_.emplace(pow::dag::Input::unpacked(batch.header), batch);
    }

    kernels::BatchResult collect(std::chrono::nanoseconds /*nap*/) override {
        const auto [input, batch] = queued_.front();
        queued_.pop();
        kernels::BatchResult result{.hashes = batch.count};
        for (uint32_t offset = 0; offset < batch.count; ++offset) {
            const uint32_t nonce = batch.first_nonce + offset;
            if (pow::top_word(prove(rule_, items_, input.with_lower_nonce(nonce)).number()) <= batch.filter)
                result.candidates.push_back(nonce);
        }
        return result;
    }

private:
    const pow::dag::Rule& rule_;
    pow::dag::Dataset items_;
    std::queue<std::pair<pow::dag::Input, kernels::Batch>> queued_;
};

}  // namespace

std::unique_ptr<kernels::Scanner> choose_scanner(const algo::Algorithm& algorithm, kernels::Backend backend,
                                                 const kernels::ScannerOptions& options) {
    if (algorithm.dag != nullptr && backend == kernels::Backend::cpu)
        return std::make_unique<PlainDagScanner>(*algorithm.dag, options.dataset);
    return kernels::make_scanner(algorithm.kernel, backend, options);
}

}  // namespace adit::worker
