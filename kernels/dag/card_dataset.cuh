#pragma once

#include "cuda/cuda_scanner.cuh"
#include "dag/modulus.cuh"

namespace adit::kernels::dag {

/// The dataset in card memory, with the light cache behind it.
class CardDataset final : public Dataset {
public:
    /// Throws a permanent DeviceError that names the need, if the card has too little memory free.
    explicit CardDataset(const ScannerOptions& options);

    double build_more() override;
    Item item(uint32_t number) const override;

    const uint4* d_pieces() const { return reinterpret_cast<const uint4*>(d_memory_.get()); }
    uint32_t pages() const { return recipe_.pages; }

private:
    size_t dataset_bytes() const { return size_t{2} * recipe_.pages * sizeof(Item); }

    DatasetRecipe recipe_;
    DeviceMemory<std::byte> d_memory_;
    ResidentKernel<const uint4*, Modulus, uint32_t, uint32_t, uint32_t, uint4*> build_;
    uint32_t built_items_ = 0;
};

}  // namespace adit::kernels::dag
