// XelisHash v3. All hashes of a batch start together and end together, so a new job wastes half a batch on
// average. A batch therefore has only as many pads as keep the card's memory busy.
#include <cstring>

#include "xelis/digest.cuh"
#include "xelis/fill.cuh"
#include "xelis/walk.cuh"

namespace adit::kernels::xelis {
namespace {

/// A cancelled batch stops at the end of a slice.
constexpr uint32_t slices_in_pass = 16;

/// For each GB/s of a card's memory. On an H200, more would gain less than they lose to a block every 5 s.
constexpr double pads_for_gb_per_second = 5.5;

constexpr uint32_t least_pads = 1024;

uint32_t in_whole_groups(double pads) {
    return static_cast<uint32_t>(pads / warp_size) * warp_size;
}

uint32_t pads_that_pay() {
    const double gb_per_second = 2e-6 * device_attribute(cudaDevAttrMemoryClockRate) *
                                 device_attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
    return std::max(in_whole_groups(gb_per_second * pads_for_gb_per_second), least_pads);
}

class XelisEngine final : public CudaEngine {
public:
    explicit XelisEngine(const EngineOptions& options) : max_blocks_(options.max_blocks) {
        cancel();
        check(cudaStreamSynchronize(cancel_stream_.get()), "number the batches");
    }

    double prepare(const Setup& setup) override {
        if (chunks_ == chunks_of(setup)) return 1;
        chunks_ = chunks_of(setup);
        d_pads_.reset();
        const size_t pad_bytes = size_t{chunks_} * words_in_chunk * sizeof(uint64_t);
        const size_t fitting = free_card_memory() / 8 * 7 / pad_bytes;
        // The room for twice as many is for a user who sets the intensity.
        capacity_ = std::max(in_whole_groups(std::min<double>(2 * pads_that_pay(), fitting)), least_pads);
        d_pads_ = allocate_or_refuse(capacity_ * pad_bytes, "xelishash3");
        d_keys_ = allocate_on_device<StreamKeys>(capacity_);
        d_walkers_ = allocate_on_device<Walker>(capacity_);
        return 1;
    }

    uint32_t min_batch() const override {
        return std::min<uint64_t>(std::min(pads_that_pay(), capacity_), uint64_t{max_blocks_} * warp_size);
    }
    uint32_t max_batch() const override { return capacity_; }

    /// The copy overtakes the kernels, since it has a stream of its own.
    void cancel() override {
        check(cudaMemcpyAsync(d_first_live_.get(), &next_batch_, sizeof next_batch_, cudaMemcpyHostToDevice,
                              cancel_stream_.get()),
              "cancel a batch");
    }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        const Pads pads{.d_words = reinterpret_cast<uint64_t*>(d_pads_.get()),
                        .chunks = chunks_,
                        .count = batch.count,
                        .batch = next_batch_++,
                        .d_first_live = d_first_live_.get()};
        const uint32_t groups = (batch.count + warp_size - 1) / warp_size;
        const auto run = [&](auto kernel, uint32_t items, auto... arguments) {
            launch_kernel(kernel, std::min(items, max_blocks_), warp_size, 0, stream, pads, arguments...);
            check(cudaGetLastError(), "launch a kernel");
        };

        InputWords input{};
        std::memcpy(input.data(), batch.input.data(), input_bytes);
        run(derive_keys, groups, input, batch.first_nonce, d_keys_.get());
        run(fill_pads, groups * quarters * parts_of_quarter, static_cast<const StreamKeys*>(d_keys_.get()));
        const uint32_t steps = chunks_ * words_in_chunk / 2 / slices_in_pass;
        for (uint32_t pass = 0; pass < passes; ++pass) {
            run(begin_pass, groups, d_walkers_.get(), pass);
            for (uint32_t slice = 0; slice < slices_in_pass; ++slice)
                run(walk_slice, groups, d_walkers_.get(), pass, slice * steps, (slice + 1) * steps);
        }
        run(hash_chunks, groups * chunks_);
        run(count_work, 1, tally);
        run(merge_and_judge, groups, batch.first_nonce, batch.filter, tally);
    }

    uint32_t max_blocks_;
    uint32_t chunks_ = 0;
    uint32_t capacity_ = 0;
    uint64_t next_batch_ = 1;
    DeviceMemory<std::byte> d_pads_;
    DeviceMemory<StreamKeys> d_keys_;
    DeviceMemory<Walker> d_walkers_;
    DeviceMemory<uint64_t> d_first_live_ = allocate_on_device<uint64_t>();
    Stream cancel_stream_ = make_stream();
};

const bool registered = register_engine<XelisEngine>("xelishash3");

}  // namespace
}  // namespace adit::kernels::xelis
