#include "cuda/cuda_engine.cuh"

namespace adit::kernels {

size_t shared_limit(const EngineOptions& options) {
    return std::min<size_t>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin), options.shared_bytes);
}

void require_shared(const EngineOptions& options, size_t bytes) {
    if (bytes <= shared_limit(options)) return;
    throw DeviceError("this algorithm needs " + std::to_string((bytes + 1023) / 1024) +
                          " KB of shared memory a block; raise --shared-kb",
                      true);
}

uint32_t CudaEngine::fitting_capacity(size_t bytes_for_nonce, size_t most_min_batches) const {
    const size_t affordable = free_card_memory() / 2 / bytes_for_nonce;
    return std::clamp<size_t>(affordable / min_batch(), 1, most_min_batches) * min_batch();
}

void CudaEngine::launch(const Batch& batch) {
    const Slot& slot = slots_[launched_ % slots_.size()];
    const size_t counter_set = launched_++ % counter_sets;
    if (counter_set == 0) {
        check(cudaMemsetAsync(d_counters_.get(), 0, counter_sets * sizeof(Counters), stream_.get()),
              "clear counters");
    }
    *slot.results = {};
    enqueue(batch, stream_.get(), {d_counters_.get() + counter_set, slot.results.get()});
    check(cudaEventRecord(slot.done.get(), stream_.get()), "mark a batch's end");
}

std::optional<BatchResult> CudaEngine::poll() {
    const Slot& slot = slots_[collected_ % slots_.size()];
    if (!has_happened(slot.done, "finish a batch")) return std::nullopt;
    ++collected_;

    const Results& results = *slot.results;
    BatchResult result{.work = results.hashes,
                       .candidates = {},
                       .overflowed = results.candidates[BatchResult::max_candidates] != 0,
                       .dropped = {}};
    for (size_t i = 0; i < BatchResult::max_candidates && results.candidates[i] != 0; ++i) {
        result.candidates.push_back({static_cast<uint32_t>(results.candidates[i] - 1), {}});
    }
    return result;
}

}  // namespace adit::kernels
