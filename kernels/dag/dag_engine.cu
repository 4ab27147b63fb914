#include "dag/dag_engine.cuh"
#include "dag/walk.cuh"
#include "primitives/keccak512.cuh"

namespace adit::kernels::dag {
namespace {

constexpr int threads = 128;
constexpr uint32_t pieces_in_item = 4;
constexpr uint32_t items_in_part_for_thread = 16;
/// 20 ms on a riser with one lane.
constexpr size_t upload_part_bytes = size_t{4} << 20;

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

DagEngine::DagEngine(const EngineOptions& options)
    : build_(build_kernel, threads, options, threads * sizeof(WalkSlot)) {}

double DagEngine::prepare(const Setup& setup) {
    const std::span<const uint8_t> light_cache = setup.resources.at(light_cache_resource);
    if (!d_memory_) {
        pages_ = setup.constants.at(pages_constant);
        d_memory_ = allocate_or_refuse(dataset_bytes() + light_cache.size(), "the dataset");
    }
    if (uploaded_bytes_ < light_cache.size()) {
        upload_part(light_cache);
        return 0;
    }
    const uint32_t items = 2 * pages_;
    if (launched_items_ < items && has_happened(part_done_[parts_ % 2], "build the dataset"))
        build_part(setup);
    if (launched_items_ == items && has_happened(part_done_[(parts_ - 1) % 2], "build the dataset")) return 1;
    return launched_items_ / (items + 1.0);
}

void DagEngine::upload_part(std::span<const uint8_t> light_cache) {
    const size_t size = std::min(upload_part_bytes, light_cache.size() - uploaded_bytes_);
    check(cudaMemcpyAsync(d_memory_.get() + dataset_bytes() + uploaded_bytes_, &light_cache[uploaded_bytes_],
                          size, cudaMemcpyHostToDevice, build_stream_.get()),
          "copy the light cache");
    uploaded_bytes_ += size;
}

void DagEngine::build_part(const Setup& setup) {
    const uint32_t end =
        std::min(2 * pages_, launched_items_ + build_.blocks() * threads * items_in_part_for_thread);
    auto* d_items = reinterpret_cast<uint4*>(d_memory_.get());
    build_(build_stream_.get(), d_items + dataset_bytes() / sizeof(uint4),
           Modulus(uploaded_bytes_ / item_bytes), setup.constants.at(parents_constant), launched_items_, end,
           d_items);
    check(cudaEventRecord(part_done_[parts_++ % 2].get(), build_stream_.get()), "build the dataset");
    launched_items_ = end;
}

std::vector<uint8_t> DagEngine::read_dataset(uint64_t offset, size_t size) const {
    std::vector<uint8_t> bytes(size);
    check(cudaMemcpy(bytes.data(), d_memory_.get() + offset, size, cudaMemcpyDeviceToHost),
          "read the dataset");
    return bytes;
}

}  // namespace adit::kernels::dag
