// quark and anime: a kernel for each stage, with queues on the card that regroup the nonces at each decision.
#include "cuda/branch_queue.cuh"
#include "cuda/cuda_engine.cuh"
#include "quark/stages.cuh"

namespace adit::kernels::quark {
namespace {

constexpr int threads = 256;
constexpr int groestl_threads = 512;

/// Unless the search is exhaustive, nonces that would take Groestl twice end here: starting another is
/// cheaper.
template <class Opening>
__global__ __launch_bounds__(threads, 1) void opening_kernel(HeaderWords header, uint32_t first_nonce,
                                                             uint32_t count, bool exhaustive, BranchQueue out,
                                                             Tally tally) {
    for_each_offset(&tally.d_counters->nonces_taken, count, [&](uint32_t offset, bool real) {
        const uint32_t nonce = first_nonce + offset;
        const Digest digest = Opening::hash(with_nonce(header, nonce));
        out.push({digest, nonce, decision(digest), real && (exhaustive || !decision(digest))});
    });
}

/// Warps drift apart, so some wait on Groestl's look-ups while others fill the arithmetic pipes.
template <int tables>
__global__ __launch_bounds__(groestl_threads) void groestl_kernel(BranchQueue in, BranchQueue out) {
    const GroestlTables<tables> groestl_tables(shared_memory<uint64_t>());
    for (BranchItem item; in.take(item);) {
        const Digest digest = groestl_stage(item.digest, item.bit_set, groestl_tables);
        out.push({digest, item.nonce, decision(digest), item.real});
    }
}

__global__ __launch_bounds__(threads, 2) void keccak_kernel(BranchQueue in, BranchQueue out) {
    for (BranchItem item; in.take(item);) {
        const Digest digest = keccak_stage(item.digest, item.bit_set);
        out.push({digest, item.nonce, decision(digest), item.real});
    }
}

__global__ __launch_bounds__(threads, 2) void closing_kernel(BranchQueue in, uint32_t filter, Tally tally) {
    for (BranchItem item; in.take(item);) {
        if (closing_stage(item.digest, item.bit_set) <= filter && item.real) tally.report(item.nonce);
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = in.size();
}

using QueueKernel = ResidentKernel<BranchQueue, BranchQueue>;

template <class Opening>
class QuarkEngine final : public CudaEngine {
public:
    explicit QuarkEngine(const EngineOptions& options)
        : opening_(opening_kernel<Opening>, threads, options),
          groestl_({{groestl_kernel<4>, GroestlTables<4>::shared_bytes},
                    {groestl_kernel<2>, GroestlTables<2>::shared_bytes},
                    {groestl_kernel<1>, GroestlTables<1>::shared_bytes}},
                   groestl_threads, options),
          keccak_(keccak_kernel, threads, options),
          closing_(closing_kernel, threads, options) {}

    uint32_t max_batch() const override { return capacity_; }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        uint64_t* d_counters = tally.d_counters->for_module;
        const BranchQueue first = first_memory_.queue(d_counters);
        const BranchQueue second = second_memory_.queue(d_counters + 2);
        const BranchQueue third = first_memory_.queue(d_counters + 4);
        opening_(stream, header_words(batch.input), batch.first_nonce, batch.count, batch.exhaustive, first,
                 tally);
        groestl_(stream, first, second);
        keccak_(stream, second, third);
        closing_(stream, third, batch.filter, tally);
    }

    ResidentKernel<HeaderWords, uint32_t, uint32_t, bool, BranchQueue, Tally> opening_;
    QueueKernel groestl_;
    QueueKernel keccak_;
    ResidentKernel<BranchQueue, uint32_t, Tally> closing_;
    uint32_t capacity_ = fitting_capacity(2 * BranchQueueMemory::item_bytes, 72);
    BranchQueueMemory first_memory_{capacity_};
    BranchQueueMemory second_memory_{capacity_};
};

[[maybe_unused]] const bool quark_registered = register_engine<QuarkEngine<QuarkOpening>>("quark");
[[maybe_unused]] const bool anime_registered = register_engine<QuarkEngine<AnimeOpening>>("anime");

}  // namespace
}  // namespace adit::kernels::quark
