// lyra2re and allium: Lyra2's matrix takes all the shared memory there is and has a kernel to itself, and
// the other stages take one thread for each hash. The states pass through card memory. A batch is padded to
// whole warps there, so only the report has to ask whether a lane is real.
#include "cuda/cuda_engine.cuh"
#include "lyra2/matrix_stage.cuh"
#include "lyra2/state_store.cuh"

namespace adit::kernels::lyra2 {
namespace {

constexpr int threads = 256;
constexpr int groestl_threads = 512;
/// As many as the registers of a multiprocessor can hold.
constexpr int max_matrix_warps = 8;
constexpr int max_matrix_threads = max_matrix_warps * warp_size;

__global__ __launch_bounds__(threads, 2) void opening_kernel(HeaderWords header, uint32_t first_nonce,
                                                             uint32_t count, StateStore states,
                                                             uint32_t* d_taken) {
    const HeaderBlake256 blake(header);
    for_each_offset(d_taken, count, [&](uint32_t offset, bool /*real*/) {
        states.store(offset, opening_stage(blake, first_nonce + offset));
    });
}

__global__ __launch_bounds__(max_matrix_threads, 1) void matrix_kernel(uint32_t count, StateStore states,
                                                                       uint32_t* d_taken) {
    constexpr uint32_t quads_in_warp = warp_size / quad_lanes;
    const SharedRows shared(shared_memory<CellTail>());
    const uint32_t lane = threadIdx.x % quad_lanes;
    uint32_t first = add_for_warp(d_taken, quads_in_warp);
    // A vote tells the compiler that lanes agree, which spares every loop below a check before its shuffles.
    while (__any_sync(all_lanes, first < count)) {
        const uint32_t place = states.quarter_place(first + lane_number() / quad_lanes, lane);
        const LaneState state = states.load_quarter(place);
        first = add_for_warp(d_taken, quads_in_warp);  // early, to share the wait with the load
        const LaneState result = MatrixStage::run(state, shared);
        // A lane's shuffle from itself has the addresses made again. Kept, they would spill on sm_120.
        states.store_quarter(__shfl_sync(all_lanes, place, lane_number()), result);
    }
}

__global__ __launch_bounds__(threads, 2) void cubehash_kernel(uint32_t count, StateStore states,
                                                              uint32_t* d_taken) {
    for_each_offset(d_taken, count, [&](uint32_t offset, bool /*real*/) {
        states.store(offset, cubehash_stage(states.load(offset)));
    });
}

/// Warps drift apart, so some wait on Groestl's look-ups while others fill the arithmetic pipes.
template <int tables>
__global__ __launch_bounds__(groestl_threads) void closing_kernel(uint32_t first_nonce, uint32_t count,
                                                                  uint32_t filter, StateStore states,
                                                                  Tally tally) {
    const GroestlTables<tables> groestl_tables(shared_memory<uint64_t>());
    for_each_offset(&tally.d_counters->nonces_taken, count, [&](uint32_t offset, bool real) {
        if (closing_stage(states.load(offset), groestl_tables) <= filter && real)
            tally.report(first_nonce + offset);
    });
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = count;
}

using StateKernel = ResidentKernel<uint32_t, StateStore, uint32_t*>;

/// With as many warps as fit.
StateKernel fitting_matrix_kernel(const EngineOptions& options) {
    const int warps = std::clamp<size_t>(shared_limit(options) / SharedRows::warp_bytes, 1, max_matrix_warps);
    return {matrix_kernel, warps * int{warp_size}, options, warps * size_t{SharedRows::warp_bytes}};
}

template <Chain chain>
class Lyra2Engine final : public CudaEngine {
public:
    explicit Lyra2Engine(const EngineOptions& options)
        : opening_(opening_kernel, threads, options),
          cubehash_(cubehash_kernel, threads, options),
          closing_({{closing_kernel<4>, GroestlTables<4>::shared_bytes},
                    {closing_kernel<2>, GroestlTables<2>::shared_bytes},
                    {closing_kernel<1>, GroestlTables<1>::shared_bytes}},
                   groestl_threads, options),
          matrix_(fitting_matrix_kernel(options)) {}

    uint32_t max_batch() const override { return capacity_; }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        const StateStore states{d_pairs_.get(), capacity_};
        auto* d_taken = reinterpret_cast<uint32_t*>(tally.d_counters->for_module);
        opening_(stream, header_words(batch.input), batch.first_nonce, batch.count, states, d_taken);
        matrix_(stream, batch.count, states, d_taken + 1);
        if (chain == Chain::allium) {
            cubehash_(stream, batch.count, states, d_taken + 2);
            matrix_(stream, batch.count, states, d_taken + 3);
        }
        closing_(stream, batch.first_nonce, batch.count, batch.filter, states, tally);
    }

    ResidentKernel<HeaderWords, uint32_t, uint32_t, StateStore, uint32_t*> opening_;
    StateKernel cubehash_;
    ResidentKernel<uint32_t, uint32_t, uint32_t, StateStore, Tally> closing_;
    StateKernel matrix_;
    uint32_t capacity_ = fitting_capacity(sizeof(Lyra2State), chain == Chain::allium ? 16 : 32);
    DeviceMemory<ulonglong2> d_pairs_ =
        allocate_on_device<ulonglong2>(size_t{StateStore::planes} * capacity_);
};

[[maybe_unused]] const bool lyra2re_registered = register_engine<Lyra2Engine<Chain::lyra2re>>("lyra2re");
[[maybe_unused]] const bool allium_registered = register_engine<Lyra2Engine<Chain::allium>>("allium");

}  // namespace
}  // namespace adit::kernels::lyra2
