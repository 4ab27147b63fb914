// KawPow's scanner. Its kernel comes with each program: see program.hpp.
#include <optional>

#include "cuda/loaded_kernel.cuh"
#include "dag/card_dataset.cuh"
#include "kawpow/search.cuh"
#include "primitives/header.cuh"

namespace adit::kernels::kawpow {
namespace {

class KawpowScanner final : public CudaScanner {
public:
    explicit KawpowScanner(const ScannerOptions& options)
        : dataset_(options), max_blocks_(options.max_blocks) {
        require_shared(options, sizeof(Shared));
    }

    uint32_t min_batch() const override { return blocks_ * threads; }
    uint32_t max_batch() const override { return 1U << 26; }
    Dataset* dataset() override { return &dataset_; }

    void use_program(std::span<const uint8_t> code) override {
        search_.emplace(code, "kawpow_search", threads, sizeof(Shared));
        blocks_ = std::min(search_->resident_blocks(), max_blocks_);
    }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        Arguments arguments{
            header_words<dag::InputWords>(batch.header), batch.first_nonce,   batch.count, batch.filter,
            dag::Modulus(dataset_.pages() / 2),          dataset_.d_pieces(), tally};
        search_.value()(stream, blocks_, &arguments);
    }

    dag::CardDataset dataset_;
    uint32_t max_blocks_;
    uint32_t blocks_ = 1;
    std::optional<LoadedKernel> search_;
};

[[maybe_unused]] const bool registered = register_scanner<KawpowScanner>("kawpow");

}  // namespace
}  // namespace adit::kernels::kawpow
