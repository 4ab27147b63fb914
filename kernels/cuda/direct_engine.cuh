#pragma once

#include "cuda/cuda_engine.cuh"
#include "primitives/header.cuh"

namespace adit::kernels {

/// Each thread takes many nonces, so what does not depend on the nonce is worked out once for all of them.
template <class Search, int threads, int blocks_per_multiprocessor>
__global__ __launch_bounds__(threads, blocks_per_multiprocessor) void search_nonces(
    HeaderWords header, uint32_t first_nonce, uint32_t count, uint32_t filter, Tally tally) {
    const Search search(header);
    for_each_offset(&tally.d_counters->nonces_taken, count, [&](uint32_t offset, bool real) {
        const uint32_t nonce = first_nonce + offset;
        if (search.top_word(nonce) <= filter && real) tally.report(nonce);
    });
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = count;
}

/// For an algorithm that one thread takes from header to hash. `Search` is as for CpuEngine.
template <class Search, int threads, int blocks_per_multiprocessor>
class DirectEngine final : public CudaEngine {
public:
    explicit DirectEngine(const EngineOptions& options)
        : search_(search_nonces<Search, threads, blocks_per_multiprocessor>, threads, options) {}

    uint32_t max_batch() const override { return 1U << 30; }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        search_(stream, header_words(batch.input), batch.first_nonce, batch.count, batch.filter, tally);
    }

    ResidentKernel<HeaderWords, uint32_t, uint32_t, uint32_t, Tally> search_;
};

}  // namespace adit::kernels
