#include "autolykos/blake2b.cuh"
#include "autolykos/tables.cuh"

namespace adit::kernels::autolykos {
namespace {

constexpr int build_threads = 128;
/// With six, the kernel would spill registers on Blackwell.
#if __CUDA_ARCH__ >= 1000
constexpr int build_blocks_per_multiprocessor = 5;
#else
[[maybe_unused]] constexpr int build_blocks_per_multiprocessor = 6;
#endif

/// A part takes about 20 ms. Its threads have an entry each: the card favours some warps, and with equal
/// shares of many entries the others would finish on a card that is nearly idle.
constexpr uint32_t waves_in_part = 32;
/// Beside the search, for less than the time of a batch.
constexpr uint32_t entries_ahead_for_thread = 20;

/// What a second table leaves to the driver and the screen.
constexpr size_t spare_bytes = size_t{128} << 20;

/// The hash of the entry's number, the height, and the numbers 0 to 1023 in 8 big-endian bytes each.
ADIT_DEVICE Digest hash_entry(uint32_t number, uint32_t height) {
    constexpr uint32_t full_blocks = 64;
    Digest chain = first_chain();
    uint64_t first_word = join(swap_bytes(number), swap_bytes(height));
    ADIT_ROLLED
    for (uint32_t place = 0; place <= full_blocks; ++place) {
        // Read as a little-endian word, such a number has its two bytes at the top, the lower one highest.
        const bool is_last = place == full_blocks;
        const uint32_t start = is_last ? 0 : place << 28 | place >> 4 << 16;
        const uint32_t step = is_last ? 0 : 1 << 24;
        Block block = {first_word};
        ADIT_UNROLL
        for (uint32_t i = 0; i < 15; ++i) block[1 + i] = uint64_t{start + i * step} << 32;
        first_word = uint64_t{start + 15 * step} << 32;
        compress<Pipe::multiply>(chain, block, place * block_bytes + (is_last ? 8 : block_bytes), is_last);
    }
    return chain;
}

ADIT_DEVICE uint4 piece_of(uint64_t lower, uint64_t upper) {
    return {low(lower), high(lower), low(upper), high(upper)};
}

/// The two integer pipes limit it.
__global__ __launch_bounds__(build_threads,
                             build_blocks_per_multiprocessor) void table_kernel(uint32_t height,
                                                                                uint32_t first, uint32_t end,
                                                                                uint4* d_pieces) {
    ADIT_ROLLED
    for (uint32_t number = first + blockIdx.x * build_threads + threadIdx.x; number < end;
         number += gridDim.x * build_threads) {
        const Digest hash = hash_entry(number, height);
        d_pieces[2 * size_t{number}] = piece_of(swap_bytes(hash[3]), swap_bytes(hash[2]));
        d_pieces[2 * size_t{number} + 1] = piece_of(swap_bytes(hash[1]), swap_bytes(hash[0]) << 8 >> 8);
    }
}

}  // namespace

Tables::Tables(const EngineOptions& options)
    : on_whole_card_(table_kernel, build_threads, options), beside_search_(on_whole_card_) {
    const uint32_t wave = on_whole_card_.blocks();
    entries_in_part_ = wave * waves_in_part * build_threads;
    on_whole_card_ = on_whole_card_.on_blocks(std::min(wave * waves_in_part, options.max_blocks));
    beside_search_ =
        beside_search_.on_blocks(std::min<uint32_t>(wave, device_attribute(cudaDevAttrMultiProcessorCount)));
#ifdef __CUDACC__
    // The driver holds a kilobyte of stack for each thread that the card can run. These kernels use none, and
    // it takes what a later one needs.
    check(cudaDeviceSetLimit(cudaLimitStackSize, 0), "give up the threads' stacks");
#endif
}

double Tables::prepare(const Setup& setup) {
    const uint32_t height = setup.constants.at(height_constant);
    const uint32_t entries = setup.constants.at(entries_constant);
    if (!present_.is_for(height, entries)) move_to(height, entries);
    build_part(present_, on_whole_card_, entries_in_part_);
    if (present_.launched < entries || !has_happened(part_done_[(parts_ - 1) % 2], "build the table"))
        return present_.launched / (entries + 1.0);
    plan_next(height + 1, setup.constants.at(next_entries_constant));
    return 1;
}

void Tables::build_ahead() {
    build_part(next_, beside_search_, beside_search_.blocks() * build_threads * entries_ahead_for_thread);
}

void Tables::move_to(uint32_t height, uint32_t entries) {
    // After a step back, the present table is the next height's.
    if (next_.is_for(height, entries) || (next_.d_memory && present_.height == height + 1))
        std::swap(present_, next_);
    if (present_.is_for(height, entries)) return;
    if (present_.entries != entries) {
        present_ = {};
        if (free_card_memory() < entries * entry_bytes + spare_bytes) next_ = {};
        present_.d_memory = allocate_or_refuse(entries * entry_bytes, "the table");
    }
    present_ = {std::move(present_.d_memory), height, entries};
}

void Tables::plan_next(uint32_t height, uint32_t entries) {
    if (next_.is_for(height, entries)) return;
    if (next_.entries != entries) {
        next_ = {};
        if (entries == 0 || free_card_memory() < entries * entry_bytes + spare_bytes) return;
        std::byte* d_memory = nullptr;
        if (cudaMalloc(&d_memory, entries * entry_bytes) != cudaSuccess) {
            cudaGetLastError();  // or the next launch would report it
            return;
        }
        next_.d_memory.reset(d_memory);
    }
    next_ = {std::move(next_.d_memory), height, entries};
}

void Tables::build_part(Table& table, const BuildKernel& kernel, uint32_t most_entries) {
    if (table.launched == table.entries || !has_happened(part_done_[parts_ % 2], "build the table")) return;
    const uint32_t end = std::min(table.entries, table.launched + most_entries);
    kernel(stream_.get(), table.height, table.launched, end, reinterpret_cast<uint4*>(table.d_memory.get()));
    check(cudaEventRecord(part_done_[parts_++ % 2].get(), stream_.get()), "build the table");
    table.launched = end;
}

}  // namespace adit::kernels::autolykos
