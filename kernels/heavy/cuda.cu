// heavy and mjollnir: one kernel takes every nonce through HEFTY1 and SHA-256, and queues the few that can
// still pass for a second, which has the other three digests.
#include <optional>

#include "cuda/cuda_engine.cuh"
#include "heavy/stages.cuh"

namespace adit::kernels::heavy {
namespace {

constexpr int opening_threads = 256;
constexpr int opening_blocks_per_multiprocessor = 4;
constexpr int closing_threads = 256;

/// Groestl is too rare here to gain from more than one table, which fits every card.
using Tables = GroestlTables<1>;

/// It has room for a whole batch, since the widest filter lets all survive.
struct Survivors {
    Opened* d_items;
    uint32_t* d_size;
    uint32_t* d_taken;
};

/// Once for each header.
template <size_t bytes>
__global__ void midstate_kernel(Header<bytes> header, Midstate<bytes>* d_midstate) {
    if (threadIdx.x == 0) *d_midstate = Midstate<bytes>(header);
}

template <size_t bytes>
__global__ __launch_bounds__(opening_threads, opening_blocks_per_multiprocessor) void opening_kernel(
    const Midstate<bytes>* d_midstate, uint32_t first_nonce, uint32_t count, uint32_t filter, Survivors out,
    Tally tally) {
    for_each_long_hash(&tally.d_counters->nonces_taken, count, [&](uint32_t offset, bool real) {
        const Opened opened = d_midstate->open(first_nonce + offset);
        if (opened.sha256_bits <= filter && real) out.d_items[atomicAdd(out.d_size, 1)] = opened;
    });
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = count;
}

template <size_t bytes>
__global__ __launch_bounds__(closing_threads) void closing_kernel(Header<bytes> header, Survivors in,
                                                                  uint32_t filter, Tally tally) {
    const Tables tables(shared_memory<uint64_t>());
    for_each_long_hash(in.d_taken, *in.d_size, [&](uint32_t offset, bool real) {
        const Opened opened = in.d_items[real ? offset : 0];
        const auto may_pass = [&](uint32_t bound) { return __any_sync(all_lanes, bound <= filter && real); };
        if (closing_stage<bytes>(header, opened, tables, may_pass) <= filter && real)
            tally.report(opened.nonce);
    });
}

template <size_t bytes>
class HeavyEngine final : public CudaEngine {
public:
    explicit HeavyEngine(const EngineOptions& options)
        : midstate_(midstate_kernel<bytes>, warp_size, {.max_blocks = 1}),
          opening_(opening_kernel<bytes>, opening_threads, options),
          closing_(closing_kernel<bytes>, closing_threads, options, Tables::shared_bytes) {}

    uint32_t max_batch() const override { return capacity_; }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        const auto header = header_words<Header<bytes>>(batch.input);
        if (midstate_header_ != header) midstate_(stream, header, d_midstate_.get());
        midstate_header_ = header;

        auto* d_counters = reinterpret_cast<uint32_t*>(tally.d_counters->for_module);
        const Survivors survivors{d_survivors_.get(), d_counters, d_counters + 1};
        opening_(stream, d_midstate_.get(), batch.first_nonce, batch.count, batch.filter, survivors, tally);
        closing_(stream, header, survivors, batch.filter, tally);
    }

    ResidentKernel<Header<bytes>, Midstate<bytes>*> midstate_;
    ResidentKernel<const Midstate<bytes>*, uint32_t, uint32_t, uint32_t, Survivors, Tally> opening_;
    ResidentKernel<Header<bytes>, Survivors, uint32_t, Tally> closing_;
    /// One is enough: batches follow each other on one stream.
    DeviceMemory<Midstate<bytes>> d_midstate_ = allocate_on_device<Midstate<bytes>>();
    std::optional<Header<bytes>> midstate_header_;
    uint32_t capacity_ = fitting_capacity(sizeof(Opened), 160);
    DeviceMemory<Opened> d_survivors_ = allocate_on_device<Opened>(capacity_);
};

[[maybe_unused]] const bool heavy_registered = register_engine<HeavyEngine<heavy_bytes>>("heavy");
[[maybe_unused]] const bool mjollnir_registered = register_engine<HeavyEngine<mjollnir_bytes>>("mjollnir");

}  // namespace
}  // namespace adit::kernels::heavy
