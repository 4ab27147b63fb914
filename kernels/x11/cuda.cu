// x11: a kernel for each stage. Warps drift apart, so some wait on look-ups while others do arithmetic.
#include "cuda/cuda_engine.cuh"
#include "x11/digest_store.cuh"
#include "x11/stages.cuh"

namespace adit::kernels::x11 {
namespace {

constexpr int opening_threads = 256;
constexpr int groestl_threads = 512;
constexpr int aes_threads = 512;

__global__ __launch_bounds__(opening_threads, 1) void opening_kernel(HeaderWords header, uint32_t first_nonce,
                                                                     DigestStore digests, uint32_t* d_taken) {
    for_each_offset(d_taken, digests.count, [&](uint32_t offset, bool /*real*/) {
        digests.store(offset, opening_stage(with_nonce(header, first_nonce + offset)));
    });
}

template <int tables>
__global__ __launch_bounds__(groestl_threads, 1) void groestl_kernel(DigestStore digests, uint32_t* d_taken) {
    const GroestlTables<tables> groestl_tables(shared_memory<uint64_t>());
    for_each_long_hash(d_taken, digests.count, [&](uint32_t offset, bool /*real*/) {
        digests.store(offset, groestl_stage(digests.load(offset), groestl_tables));
    });
}

template <int tables>
__global__ __launch_bounds__(aes_threads, 1) void aes_kernel(DigestStore digests, uint32_t first_nonce,
                                                             uint32_t filter, Tally tally) {
    const AesTables<tables> aes_tables(shared_memory<uint32_t>());
    for_each_long_hash(&tally.d_counters->nonces_taken, digests.count, [&](uint32_t offset, bool real) {
        if (aes_stage(digests.load(offset), aes_tables) <= filter && real) tally.report(first_nonce + offset);
        __syncwarp();  // or the compiler adds a second copy of SIMD, for lanes that have parted
    });
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = digests.count;
}

class X11Engine final : public CudaEngine {
public:
    explicit X11Engine(const EngineOptions& options)
        : opening_(opening_kernel, opening_threads, options),
          groestl_({{groestl_kernel<4>, GroestlTables<4>::shared_bytes},
                    {groestl_kernel<2>, GroestlTables<2>::shared_bytes},
                    {groestl_kernel<1>, GroestlTables<1>::shared_bytes}},
                   groestl_threads, options),
          aes_({{aes_kernel<4>, AesTables<4>::shared_bytes},
                {aes_kernel<2>, AesTables<2>::shared_bytes},
                {aes_kernel<1>, AesTables<1>::shared_bytes}},
               aes_threads, options) {}

    uint32_t max_batch() const override { return capacity_; }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        const DigestStore digests = {d_digests_.get(), capacity_, batch.count};
        auto* d_taken = reinterpret_cast<uint32_t*>(tally.d_counters->for_module);
        opening_(stream, header_words(batch.input), batch.first_nonce, digests, d_taken);
        groestl_(stream, digests, d_taken + 1);
        aes_(stream, digests, batch.first_nonce, batch.filter, tally);
    }

    ResidentKernel<HeaderWords, uint32_t, DigestStore, uint32_t*> opening_;
    ResidentKernel<DigestStore, uint32_t*> groestl_;
    ResidentKernel<DigestStore, uint32_t, uint32_t, Tally> aes_;
    uint32_t capacity_ = fitting_capacity(sizeof(Digest), 48);
    DeviceMemory<ulonglong2> d_digests_ = allocate_on_device<ulonglong2>(size_t{4} * capacity_);
};

[[maybe_unused]] const bool registered = register_engine<X11Engine>("x11");

}  // namespace
}  // namespace adit::kernels::x11
