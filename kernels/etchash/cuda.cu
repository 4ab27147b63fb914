// Etchash: a thread has the two Keccaks of a nonce, and eight lanes read each page together. Card memory
// limits it.
#include "dag/dag_engine.cuh"
#include "dag/walk.cuh"
#include "primitives/header.cuh"
#include "primitives/keccak256.cuh"

namespace adit::kernels::etchash {
namespace {

using namespace dag;

constexpr int threads = 128;
constexpr int blocks_per_multiprocessor = 5;
constexpr uint32_t pieces_in_page = 8;
constexpr uint32_t hashes_at_once = 4;
constexpr uint32_t accesses = 64;

ADIT_DEVICE Digest seed_of(const InputWords& input, uint32_t nonce) {
    std::array<uint64_t, 5> message;
    ADIT_UNROLL
    for (int i = 0; i < 4; ++i) message[i] = join(input[2 * i], input[2 * i + 1]);
    message[4] = join(nonce, input[upper_nonce_index]);
    return keccak512(message);
}

ADIT_DEVICE uint32_t top_word(const WalkSlot& slot) {
    const Digest seed = digest_at(slot.digest);
    std::array<uint64_t, 12> message;
    ADIT_UNROLL
    for (int i = 0; i < 8; ++i) message[i] = seed[i];
    ADIT_UNROLL
    for (int i = 0; i < 4; ++i) message[8 + i] = join(slot.folded[2 * i], slot.folded[2 * i + 1]);
    return swap_bytes(low(keccak256(message)[0]));
}

__global__ __launch_bounds__(threads, blocks_per_multiprocessor) void search_kernel(
    InputWords input, uint32_t first_nonce, uint32_t count, uint32_t filter, const uint4* d_dataset,
    Modulus pages, Tally tally) {
    for_each_long_hash(&tally.d_counters->nonces_taken, count, [&](uint32_t offset, bool real) {
        const Digest seed = seed_of(input, first_nonce + offset);
        walk<pieces_in_page, hashes_at_once>(
            seed, low(seed[0]), d_dataset, pages, accesses, [](WalkSlot& slot, uint32_t lane, uint4 piece) {
                slot.folded[lane] = fnv(fnv(fnv(piece.x, piece.y), piece.z), piece.w);
            });
        if (top_word(own_slot()) <= filter && real) tally.report(first_nonce + offset);
    });
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = count;
}

class EtchashEngine final : public DagEngine {
public:
    explicit EtchashEngine(const EngineOptions& options)
        : DagEngine(options), search_(search_kernel, threads, options, threads * sizeof(WalkSlot)) {}

    uint32_t min_batch() const override { return search_.blocks() * threads; }
    uint32_t max_batch() const override { return 1U << 26; }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        search_(stream, header_words<InputWords>(batch.input), batch.first_nonce, batch.count, batch.filter,
                d_pieces(), Modulus(pages()), tally);
    }

    ResidentKernel<InputWords, uint32_t, uint32_t, uint32_t, const uint4*, Modulus, Tally> search_;
};

[[maybe_unused]] const bool registered = register_engine<EtchashEngine>("etchash");

}  // namespace
}  // namespace adit::kernels::etchash
