// What every CUDA engine shares: one stream, on which batches follow each other, and the way results come
// back.
#pragma once

#include <algorithm>
#include <array>

#include "cuda/launch.cuh"
#include "cuda/runtime.cuh"
#include "cuda/warp.cuh"

namespace adit::kernels {

/// In host memory, where kernels write them directly: that spares the host a call for each batch.
struct Results {
    uint32_t hashes;
    /// Each is its nonce plus one, so that zero ends the list. The last place only tells of an overflow.
    uint64_t candidates[BatchResult::max_candidates + 1];
};

/// On the card. They are zero when a batch starts.
struct Counters {
    uint32_t found;
    uint32_t nonces_taken;
    uint64_t for_module[7];
};

/// Where the kernels of one batch put what they find.
struct Tally {
    Counters* d_counters;
    Results* results;

    __device__ void report(uint32_t nonce) const {
        const uint32_t place = atomicAdd(&d_counters->found, 1);
        if (place <= BatchResult::max_candidates) results->candidates[place] = uint64_t{nonce} + 1;
    }
};

/// The shared memory that a block may have: the card's limit, or the user's where that is lower.
size_t shared_limit(const EngineOptions& options);

/// Throws a DeviceError that names the need, unless a block may have so much.
void require_shared(const EngineOptions& options, size_t bytes);

/// A kernel with a grid that just fills the card. Its threads loop until the batch is done.
template <class... Parameters>
class ResidentKernel {
public:
    struct Form {
        void (*kernel)(Parameters...);
        size_t shared_bytes = 0;
    };

    /// Takes the first of a kernel's forms whose shared memory fits.
    ResidentKernel(std::initializer_list<Form> forms, int threads, const EngineOptions& options)
        : form_(*std::find_if(forms.begin(), forms.end() - 1,
                              [&](const Form& form) { return form.shared_bytes <= shared_limit(options); })),
          threads_(threads) {
        require_shared(options, form_.shared_bytes);
        check(cudaFuncSetAttribute(form_.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   form_.shared_bytes),
              "load a kernel");
        int per_multiprocessor = 0;
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, form_.kernel, threads,
                                                            form_.shared_bytes),
              "size a launch");
        blocks_ = std::min<uint32_t>(per_multiprocessor * device_attribute(cudaDevAttrMultiProcessorCount),
                                     options.max_blocks);
    }

    ResidentKernel(void (*kernel)(Parameters...), int threads, const EngineOptions& options,
                   size_t shared_bytes = 0)
        : ResidentKernel({Form{kernel, shared_bytes}}, threads, options) {}

    uint32_t blocks() const { return blocks_; }

    /// With a grid for so much of the card.
    ResidentKernel part(uint32_t percent) const {
        return on_blocks(std::max((blocks_ * percent + 50) / 100, 1U));
    }

    ResidentKernel on_blocks(uint32_t blocks) const {
        ResidentKernel resized = *this;
        resized.blocks_ = blocks;
        return resized;
    }

    void operator()(cudaStream_t stream, Parameters... arguments) const {
        launch_kernel(form_.kernel, blocks_, threads_, form_.shared_bytes, stream, arguments...);
        check(cudaGetLastError(), "launch a kernel");
    }

private:
    Form form_;
    int threads_;
    uint32_t blocks_ = 0;
};

class CudaEngine : public Engine {
public:
    static constexpr std::string_view backend = "cuda";

    uint32_t min_batch() const override { return 1024 * multiprocessors_; }
    void launch(const Batch& batch) final;
    std::optional<BatchResult> poll() final;

protected:
    /// Puts a batch's kernels on the stream.
    virtual void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) = 0;

    /// The largest batch whose buffers take at most half of the free memory. `most_min_batches` should be
    /// enough for a batch of full length on the fastest cards.
    uint32_t fitting_capacity(size_t bytes_for_nonce, size_t most_min_batches) const;

private:
    /// Each batch takes fresh counters, so that one call can clear those of many.
    static constexpr size_t counter_sets = 64;

    struct Slot {
        Event done = make_event();
        PinnedMemory<Results> results = allocate_pinned<Results>();
    };

    uint32_t multiprocessors_ = device_attribute(cudaDevAttrMultiProcessorCount);
    Stream stream_ = make_stream();
    DeviceMemory<Counters> d_counters_ = allocate_on_device<Counters>(counter_sets);
    std::array<Slot, QueueDepth{}.most> slots_;
    size_t launched_ = 0;
    size_t collected_ = 0;
};

}  // namespace adit::kernels
