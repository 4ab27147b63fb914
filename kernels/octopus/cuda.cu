#include "dag/dag_engine.cuh"
#include "octopus/search.cuh"
#include "primitives/header.cuh"

namespace adit::kernels::octopus {
namespace {

__global__ __launch_bounds__(warp_size) void tables_kernel(Points points, HalfTables* d_tables) {
    fill_tables(points, d_tables);
}

/// The two are not raced: where memory holds both to one rate, the tensor cores still take less power. A
/// limit of 48 KB stands for Pascal, which has none.
auto search_kernel_for(const EngineOptions& options) {
    return shared_limit(options) > size_t{48} * 1024 && has_tensor_code(search_kernel<TensorCores>)
               ? search_kernel<TensorCores>
               : search_kernel<DotProducts>;
}

class OctopusEngine final : public dag::DagEngine {
public:
    explicit OctopusEngine(const EngineOptions& options)
        : DagEngine(options), search_(search_kernel_for(options), threads, options, shared_bytes) {}

    uint32_t min_batch() const override { return search_.blocks() * threads; }
    uint32_t max_batch() const override { return 1U << 26; }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        const auto header_hash = header_words<Digest256>(batch.input);
        if (std::exchange(header_of_tables_, header_hash) != header_hash) {
            launch_kernel(tables_kernel, side, warp_size, sizeof(tables_detail::Run), stream,
                          Points(header_hash), d_tables_.get());
            check(cudaGetLastError(), "launch a kernel");
        }
        search_(stream,
                {header_hash, header_words<dag::InputWords>(batch.input)[dag::upper_nonce_index],
                 batch.first_nonce, batch.count, batch.filter, d_tables_.get(), d_pieces(),
                 dag::Modulus(pages() / 2)},
                tally);
    }

    ResidentKernel<Search, Tally> search_;
    /// Batches follow each other on one stream, so one set serves.
    DeviceMemory<HalfTables> d_tables_ = allocate_on_device<HalfTables>(halves);
    std::optional<Digest256> header_of_tables_;
};

[[maybe_unused]] const bool registered = register_engine<OctopusEngine>("octopus");

}  // namespace
}  // namespace adit::kernels::octopus
