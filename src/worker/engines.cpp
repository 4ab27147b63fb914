#include "worker/engines.hpp"

#include <queue>

#include "platform/text.hpp"

namespace adit::worker {
namespace {

/// It keeps no dataset, and makes each item when it is read.
class ReferenceEngine final : public kernels::Engine {
public:
    explicit ReferenceEngine(const algo::Algorithm& algorithm) : algorithm_(algorithm) {}

    double prepare(const kernels::Setup& setup) override {
        verifier_ = algorithm_.verifier(setup);
        return 1;
    }

    pow::Bytes read_dataset(uint64_t offset, size_t size) const override {
        return verifier_->dataset_item(offset / size);
    }

    uint32_t min_batch() const override { return 1; }
    uint32_t max_batch() const override {
        return algorithm_.is_solver() ? 1 : kernels::BatchResult::max_candidates;
    }

    void launch(const kernels::Batch& batch) override {
        queued_.emplace(pow::Bytes(batch.input.begin(), batch.input.end()), batch);
    }

    std::optional<kernels::BatchResult> poll() override {
        const auto [input, batch] = std::move(queued_.front());
        queued_.pop();
        kernels::BatchResult result{.work = batch.count};
        for (uint32_t offset = 0; offset < batch.count; ++offset) {
            const uint32_t nonce = batch.first_nonce + offset;
            if (algorithm_.is_solver()) {
                for (pow::Bytes& solution : verifier_->solve(input, nonce))
                    result.candidates.push_back({nonce, std::move(solution)});
            } else if (pow::top_word(verifier_->hash(input, {nonce}).hash) <= batch.filter) {
                result.candidates.push_back({nonce});
            }
        }
        return result;
    }

private:
    const algo::Algorithm& algorithm_;
    std::unique_ptr<algo::Verifier> verifier_;
    std::queue<std::pair<pow::Bytes, kernels::Batch>> queued_;
};

std::string relatives_on_cpu(const algo::Algorithm& algorithm) {
    std::vector<std::string_view> names;
    for (const algo::Algorithm* other : algo::all()) {
        if (other->family == algorithm.family && other->runs_on_cpu) names.push_back(other->name);
    }
    return names.empty() ? "" : "; the CPU solves only " + platform::joined(names);
}

}  // namespace

std::unique_ptr<kernels::Engine> choose_engine(const algo::Algorithm& algorithm, std::string_view backend,
                                               const kernels::EngineOptions& options) {
    if (kernels::has_engine(algorithm.kernel, backend) ||
        (backend != backend::cpu && !algorithm.is_test_size))
        return kernels::make_engine(algorithm.kernel, backend, options);
    if (!algorithm.runs_on_cpu)
        throw kernels::DeviceError(
            formatted("{} needs a card{}", algorithm.name, relatives_on_cpu(algorithm)), true);
    return std::make_unique<ReferenceEngine>(algorithm);
}

}  // namespace adit::worker
