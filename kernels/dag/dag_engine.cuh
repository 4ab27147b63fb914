#pragma once

#include "cuda/cuda_engine.cuh"
#include "dag/modulus.cuh"
#include "dag/setup.hpp"

namespace adit::kernels::dag {

/// An engine with a dataset in card memory, and the light cache behind it.
class DagEngine : public CudaEngine {
public:
    explicit DagEngine(const EngineOptions& options);

    /// Throws a permanent DeviceError that names the need, if the card has too little memory free.
    double prepare(const Setup& setup) override;
    std::vector<uint8_t> read_dataset(uint64_t offset, size_t size) const final;

protected:
    const uint4* d_pieces() const { return reinterpret_cast<const uint4*>(d_memory_.get()); }
    uint32_t pages() const { return pages_; }

private:
    size_t dataset_bytes() const { return size_t{2} * pages_ * item_bytes; }
    void upload_part(std::span<const uint8_t> light_cache);
    void build_part(const Setup& setup);

    ResidentKernel<const uint4*, Modulus, uint32_t, uint32_t, uint32_t, uint4*> build_;
    Stream build_stream_ = make_stream();
    /// With two parts in flight, the card has work between two steps.
    std::array<Event, 2> part_done_ = {make_event(), make_event()};
    DeviceMemory<std::byte> d_memory_;
    uint32_t pages_ = 0;
    size_t uploaded_bytes_ = 0;
    size_t parts_ = 0;
    uint32_t launched_items_ = 0;
};

}  // namespace adit::kernels::dag
