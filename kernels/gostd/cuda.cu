#include "cuda/cuda_engine.cuh"
#include "gostd/search.cuh"

namespace adit::kernels::gostd {
namespace {

using streebog::SharedTables;

constexpr int threads = 512;

template <int orders>
__global__ __launch_bounds__(threads, 1) void search_kernel(Search search, uint32_t first_nonce,
                                                            uint32_t count, uint32_t filter, Tally tally) {
    const SharedTables<orders> tables(shared_memory<uint64_t>());
    for_each_long_hash(&tally.d_counters->nonces_taken, count, [&](uint32_t offset, bool real) {
        const uint32_t nonce = first_nonce + offset;
        if (search.top_word(nonce, tables) <= filter && real) tally.report(nonce);
    });
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = count;
}

class GostdEngine final : public CudaEngine {
public:
    explicit GostdEngine(const EngineOptions& options)
        : search_({{search_kernel<2>, SharedTables<2>::shared_bytes},
                   {search_kernel<4>, SharedTables<4>::shared_bytes},
                   {search_kernel<8>, SharedTables<8>::shared_bytes}},
                  threads, options) {}

    uint32_t max_batch() const override { return 1U << 26; }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        search_(stream, Search(header_words(batch.input)), batch.first_nonce, batch.count, batch.filter,
                tally);
    }

    ResidentKernel<Search, uint32_t, uint32_t, uint32_t, Tally> search_;
};

[[maybe_unused]] const bool registered = register_engine<GostdEngine>("gostd");

}  // namespace
}  // namespace adit::kernels::gostd
