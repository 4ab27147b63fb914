// scrypt: a thread takes a nonce from header to hash. All threads of the grid make one wave of hashes, and a
// batch is only a few waves.
#include "cuda/cuda_engine.cuh"
#include "scrypt/pbkdf2.cuh"
#include "scrypt/scratch.cuh"

namespace adit::kernels::scrypt {
namespace {

/// A warp for each of a multiprocessor's four schedulers, so that they have equal work.
constexpr int threads = 128;
constexpr int blocks_per_multiprocessor = 4;
constexpr size_t shared_bytes = threads * Scratch::shared_bytes_for_thread;

/// With a `gap` of 2, only even rows are kept and odd ones are made again. That takes half the memory and
/// three quarters of the traffic, but half as much arithmetic again, since some lane of a warp always wants
/// an odd row.
template <uint32_t gap>
ADIT_DEVICE Row romix(Row x, const Scratch& scratch, bool real) {
    ADIT_ROLLED
    for (uint32_t i = 0; i < rows; ++i) {
        if (i % gap == 0) scratch.store(i / gap, x);
        if (real) x = block_mix(x);
    }
    ADIT_ROLLED
    for (uint32_t i = 0; i < rows; ++i) {
        const uint32_t number = integerify(x);
        Row row = scratch.load(number / gap);
        if (!real) continue;
        ADIT_ROLLED
        for (uint32_t missing = number % gap; missing > 0; --missing) row = block_mix(row);
        x = block_mix(xored(x, row));
    }
    return x;
}

/// Shares are fixed: with so few hashes for each warp, tickets would leave some a whole hash behind the
/// others.
template <uint32_t gap>
__global__ __launch_bounds__(threads, blocks_per_multiprocessor) void search_kernel(
    HeaderWords header, uint32_t first_nonce, uint32_t count, uint32_t filter, uint4* d_rows, Tally tally) {
    const Scratch scratch(d_rows, rows / gap, shared_memory<Scratch::Exchange>());
    ADIT_ROLLED
    for (uint32_t offset = blockIdx.x * threads + threadIdx.x; __any_sync(all_lanes, offset < count);
         offset += gridDim.x * threads) {
        const bool real = offset < count;
        const uint32_t nonce = first_nonce + offset;
        const Pbkdf2 pbkdf2(header, nonce);
        if (pbkdf2.top_word(romix<gap>(pbkdf2.first_row(), scratch, real)) <= filter && real)
            tally.report(nonce);
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = count;
}

constexpr size_t block_bytes(uint32_t gap) {
    return threads * sizeof(Row) * rows / gap;
}

/// An eighth of the free memory is left for the driver and a display.
uint32_t affordable_blocks(uint32_t gap) {
    return free_card_memory() / 8 * 7 / block_bytes(gap);
}

/// Whether the card could do the arithmetic of a gap of 2 in clearly less time than the traffic of a gap
/// of 1.
bool memory_is_slow() {
    constexpr double slots_for_hash = 3 * rows * 660;
    constexpr double bytes_for_hash = 2 * rows * sizeof(Row);
    const double slots_per_ms =
        64.0 * device_attribute(cudaDevAttrMultiProcessorCount) * device_attribute(cudaDevAttrClockRate);
    const double bytes_per_ms = 2.0 * device_attribute(cudaDevAttrMemoryClockRate) *
                                device_attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
    return slots_for_hash * bytes_per_ms < 0.9 * bytes_for_hash * slots_per_ms;
}

/// Fewer rows also pay where there is too little memory to give each multiprocessor a block.
uint32_t fitting_gap() {
    const uint32_t multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount);
    return affordable_blocks(1) < multiprocessors || memory_is_slow() ? 2 : 1;
}

using SearchKernel = ResidentKernel<HeaderWords, uint32_t, uint32_t, uint32_t, uint4*, Tally>;

SearchKernel fitting_kernel(uint32_t gap, EngineOptions options) {
    const uint32_t multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount);
    uint32_t blocks = std::min(affordable_blocks(gap), blocks_per_multiprocessor * multiprocessors);
    if (blocks == 0) {
        throw DeviceError("scrypt needs " + std::to_string((block_bytes(gap) * 8 / 7 >> 20) + 1) +
                              " MB of free card memory at least; close other programs that use the card",
                          true);
    }
    // A wave lasts as long as its busiest multiprocessor.
    if (blocks > multiprocessors) blocks -= blocks % multiprocessors;
    options.max_blocks = std::min(options.max_blocks, blocks);
    return {gap == 1 ? search_kernel<1> : search_kernel<2>, threads, options, shared_bytes};
}

class ScryptEngine final : public CudaEngine {
public:
    explicit ScryptEngine(const EngineOptions& options) : search_(fitting_kernel(gap_, options)) {}

    uint32_t min_batch() const override { return wave(); }
    uint32_t max_batch() const override { return 1U << 20; }

private:
    uint32_t wave() const { return search_.blocks() * threads; }

    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        // A part of a wave leaves a part of the card idle, so it is skipped where that is allowed.
        const uint32_t skipped = batch.exhaustive || batch.count < wave() ? 0 : batch.count % wave();
        search_(stream, header_words(batch.input), batch.first_nonce, batch.count - skipped, batch.filter,
                d_rows_.get(), tally);
    }

    uint32_t gap_ = fitting_gap();
    SearchKernel search_;
    DeviceMemory<uint4> d_rows_ =
        allocate_on_device<uint4>(search_.blocks() * block_bytes(gap_) / sizeof(uint4));
};

[[maybe_unused]] const bool registered = register_engine<ScryptEngine>("scrypt");

}  // namespace
}  // namespace adit::kernels::scrypt
