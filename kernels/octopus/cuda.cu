#include "dag/dag_engine.cuh"
#include "octopus/search.cuh"
#include "primitives/header.cuh"

namespace adit::kernels::octopus {
namespace {

__global__ __launch_bounds__(warp_size) void tables_kernel(Points points, HalfTables* d_tables) {
    fill_tables(points, d_tables);
}

class OctopusEngine final : public dag::DagEngine {
public:
    explicit OctopusEngine(const EngineOptions& options) : DagEngine(options) {
        if (has_tensor_code(search_kernel<TensorCores>)) add_variant<TensorCores>(options);
        add_variant<DotProducts>(options);
    }

    uint32_t min_batch() const override { return kernels_.at(chosen_).blocks() * threads; }
    uint32_t max_batch() const override { return 1U << 26; }
    std::vector<std::string> variants() const override { return names_; }
    void use_variant(size_t place) override { chosen_ = place; }

private:
    template <class Multiplier>
    void add_variant(const EngineOptions& options) {
        names_.emplace_back(Multiplier::name);
        kernels_.emplace_back(search_kernel<Multiplier>, threads, options, shared_bytes);
    }

    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        const auto header_hash = header_words<Digest256>(batch.input);
        if (std::exchange(header_of_tables_, header_hash) != header_hash) {
            launch_kernel(tables_kernel, side, warp_size, sizeof(tables_detail::Run), stream,
                          Points(header_hash), d_tables_.get());
            check(cudaGetLastError(), "launch a kernel");
        }
        kernels_.at(chosen_)(stream,
                             {header_hash, header_words<dag::InputWords>(batch.input)[dag::upper_nonce_index],
                              batch.first_nonce, batch.count, batch.filter, d_tables_.get(), d_pieces(),
                              dag::Modulus(pages() / 2)},
                             tally);
    }

    std::vector<std::string> names_;
    std::vector<ResidentKernel<Search, Tally>> kernels_;
    size_t chosen_ = 0;
    /// Batches follow each other on one stream, so one set serves.
    DeviceMemory<HalfTables> d_tables_ = allocate_on_device<HalfTables>(halves);
    std::optional<Digest256> header_of_tables_;
};

[[maybe_unused]] const bool registered = register_engine<OctopusEngine>("octopus");

}  // namespace
}  // namespace adit::kernels::octopus
