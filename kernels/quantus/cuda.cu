#include "primitives/header.cuh"
#include "quantus/variant.cuh"

namespace adit::kernels::quantus {
namespace {

constexpr int exact_threads = 128;

__global__ __launch_bounds__(exact_threads) void search_exactly(Search search, uint32_t first_nonce,
                                                                uint32_t count, uint32_t filter,
                                                                Tables tables, Tally tally) {
    for_each_long_hash(&tally.d_counters->nonces_taken, count, [&](uint32_t offset, bool real) {
        const uint32_t nonce = first_nonce + offset;
        if (search.top_word(nonce, *tables.d_constants) <= filter && real) tally.report(nonce);
    });
}

/// The input's walk chooses the kernel. A scan counts, and loses no nonce. Mining and its trials go along
/// lines.
class QuantusEngine final : public CudaEngine {
public:
    explicit QuantusEngine(const EngineOptions& options) : exact_(search_exactly, exact_threads, options) {
        if (TensorRounds::shared_bytes <= shared_limit(options) && has_tensor_code(search_line<TensorRounds>))
            variants_.push_back(Variant::of<TensorRounds>(options));
        variants_.push_back(Variant::of<IntegerRounds>(options));
    }

    /// So that a batch reaches into one more line at most.
    uint32_t max_batch() const override { return points_on_line; }

    std::vector<std::string> variants() const override {
        std::vector<std::string> names;
        for (const Variant& variant : variants_) names.emplace_back(variant.name);
        return names;
    }

    void use_variant(size_t place) override { chosen_ = place; }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        const auto input = header_words<Input>(batch.input);
        const Search search(input);
        tally.results->hashes = batch.count;
        if (walk_of(input) == counting)
            return exact_(stream, search, batch.first_nonce, batch.count, batch.filter, tables_.view(),
                          tally);

        const Variant& variant = variants_.at(chosen_);
        const auto search_stretch = [&](uint32_t first, uint32_t count, uint32_t* d_taken) {
            variant.kernel(stream, {search, {search, first, variant.addends}, first, count, batch.filter},
                           variant.addends, tables_.view(), d_taken, tally);
        };
        const uint32_t on_first_line =
            std::min(batch.count, points_on_line - batch.first_nonce % points_on_line);
        search_stretch(batch.first_nonce, on_first_line, &tally.d_counters->nonces_taken);
        if (on_first_line < batch.count) {
            search_stretch(batch.first_nonce + on_first_line, batch.count - on_first_line,
                           reinterpret_cast<uint32_t*>(tally.d_counters->for_module));
        }
    }

    CardTables tables_;
    ResidentKernel<Search, uint32_t, uint32_t, uint32_t, Tables, Tally> exact_;
    std::vector<Variant> variants_;
    size_t chosen_ = 0;
};

[[maybe_unused]] const bool registered = register_engine<QuantusEngine>("quantus");

}  // namespace
}  // namespace adit::kernels::quantus
