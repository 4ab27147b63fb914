#include "dag/card_dataset.cuh"
#include "dag/walk.cuh"
#include "primitives/keccak512.cuh"

namespace adit::kernels::dag {
namespace {

constexpr int threads = 128;
constexpr uint32_t pieces_in_item = 4;
constexpr uint32_t items_in_part_for_thread = 16;

/// Random reads of the light cache limit it.
__global__ __launch_bounds__(threads, 4) void build_kernel(const uint4* d_light_cache, Modulus rows,
                                                           uint32_t parents, uint32_t first, uint32_t end,
                                                           uint4* d_items) {
    ADIT_ROLLED
    for (uint32_t number = first + blockIdx.x * threads + threadIdx.x; __any_sync(all_lanes, number < end);
         number += gridDim.x * threads) {
        Digest row = digest_at(d_light_cache + rows.reduce(number) * pieces_in_item);
        row[0] ^= number;
        walk<pieces_in_item, pieces_in_item>(
            keccak512(row), number, d_light_cache, rows, parents,
            [](WalkSlot& slot, uint32_t lane, uint4 piece) { slot.digest[lane] = piece; });
        const Digest item = keccak512(digest_at(own_slot().digest));
        if (number < end) store_digest(d_items + size_t{number} * pieces_in_item, item);
    }
}

}  // namespace

CardDataset::CardDataset(const ScannerOptions& options)
    : recipe_(options.dataset),
      d_memory_(allocate_or_refuse(dataset_bytes() + recipe_.light_cache.size(), "the dataset")),
      build_(build_kernel, threads, options, threads * sizeof(WalkSlot)) {
    check(cudaMemcpy(d_memory_.get() + dataset_bytes(), recipe_.light_cache.data(),
                     recipe_.light_cache.size(), cudaMemcpyHostToDevice),
          "copy the light cache");
}

double CardDataset::build_more() {
    const uint32_t items = 2 * recipe_.pages;
    const uint32_t end = std::min(items, built_items_ + build_.blocks() * threads * items_in_part_for_thread);
    auto* d_items = reinterpret_cast<uint4*>(d_memory_.get());
    build_(nullptr, d_items + dataset_bytes() / sizeof(uint4),
           Modulus(recipe_.light_cache.size() / sizeof(Item)), recipe_.parents, built_items_, end, d_items);
    check(cudaStreamSynchronize(nullptr), "build the dataset");
    built_items_ = end;
    return static_cast<double>(end) / items;
}

Dataset::Item CardDataset::item(uint32_t number) const {
    Item item;
    check(
        cudaMemcpy(item.data(), d_memory_.get() + number * sizeof item, sizeof item, cudaMemcpyDeviceToHost),
        "read the dataset");
    return item;
}

}  // namespace adit::kernels::dag
