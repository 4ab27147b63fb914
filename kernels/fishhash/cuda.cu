// FishHash and KarlsenHashV2: a thread has the BLAKE3 of a nonce, and a team of eight lanes walks the dataset
// for each of its members. Card memory limits it.
#include "dag/dag_engine.cuh"
#include "dag/walk.cuh"
#include "fishhash/coins.cuh"
#include "primitives/header.cuh"

namespace adit::kernels::fishhash {
namespace {

using dag::fnv;
using dag::Modulus;
using dag::WalkSlot;

constexpr int threads = 128;
constexpr int blocks_per_multiprocessor = 4;
/// An H200 needs some 600 pages in flight on each multiprocessor to fill its bandwidth. Four blocks have 768.
constexpr uint32_t hashes_at_once = 4;
constexpr uint32_t rounds = 32;

/// A lane's two 64-bit products need nothing from another lane.
ADIT_DEVICE uint4 mixed(uint4 mix, uint4 x, uint4 y, uint4 z) {
    const uint64_t first =
        join(x.x, x.y) * join(fnv(mix.x, y.x), fnv(mix.y, y.y)) + join(mix.x ^ z.x, mix.y ^ z.y);
    const uint64_t second =
        join(x.z, x.w) * join(fnv(mix.z, y.z), fnv(mix.w, y.w)) + join(mix.z ^ z.z, mix.w ^ z.w);
    return {low(first), high(first), low(second), high(second)};
}

/// From the seed in each slot of the team to the folded mix beside it. Whole warps call it.
template <class Rules>
ADIT_DEVICE void walk(const uint4* d_dataset, Modulus pages) {
    const uint32_t lane = threadIdx.x % team;
    ADIT_ROLLED
    for (uint32_t first = 0; first < team; first += hashes_at_once) {
        WalkSlot* slots = &dag::own_slot() - lane + first;
        uint4 mixes[hashes_at_once];
        ADIT_UNROLL
        for (uint32_t i = 0; i < hashes_at_once; ++i) mixes[i] = slots[i].digest[lane % 4];
        ADIT_ROLLED
        for (uint32_t round = 0; round < rounds; ++round) {
            uint4 read[hashes_at_once][3];
            ADIT_UNROLL
            for (uint32_t i = 0; i < hashes_at_once; ++i) {
                const uint32_t own = pages.reduce(Rules::page_number(mixes[i], lane, round));
                ADIT_UNROLL
                for (uint32_t k = 0; k < 3; ++k)
                    read[i][k] =
                        __ldg(d_dataset + lane + uint64_t{__shfl_sync(all_lanes, own, k, team)} * team);
            }
            ADIT_UNROLL
            for (uint32_t i = 0; i < hashes_at_once; ++i)
                mixes[i] = mixed(mixes[i], read[i][0], read[i][1], read[i][2]);
        }
        ADIT_UNROLL
        for (uint32_t i = 0; i < hashes_at_once; ++i)
            slots[i].folded[lane] = fnv(fnv(fnv(mixes[i].x, mixes[i].y), mixes[i].z), mixes[i].w);
    }
}

template <class Rules>
__global__ __launch_bounds__(threads, blocks_per_multiprocessor) void search_kernel(
    typename Rules::Header header, uint32_t first_nonce, uint32_t count, uint32_t filter,
    const uint4* d_dataset, Modulus pages, Tally tally) {
    const blake3::Chain midstate = midstate_of(header);
    WalkSlot& slot = dag::own_slot();
    for_each_long_hash(&tally.d_counters->nonces_taken, count, [&](uint32_t offset, bool real) {
        blake3::Block seed = Rules::seed(midstate, header, first_nonce + offset);
        ADIT_UNROLL
        for (size_t i = 0; i < 4; ++i)
            slot.digest[i] = {seed[4 * i], seed[4 * i + 1], seed[4 * i + 2], seed[4 * i + 3]};
        __syncwarp();
        walk<Rules>(d_dataset, pages);
        __syncwarp();
        // Read back, so that the walk has the registers.
        ADIT_UNROLL
        for (size_t i = 0; i < 4; ++i) {
            const uint4 piece = slot.digest[i];
            seed[4 * i] = piece.x;
            seed[4 * i + 1] = piece.y;
            seed[4 * i + 2] = piece.z;
            seed[4 * i + 3] = piece.w;
        }
        if (Rules::top_word(seed, slot.folded) <= filter && real) tally.report(first_nonce + offset);
    });
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = count;
}

/// It searches for the coin of its latest setup, so one dataset can serve both.
class FishHashEngine final : public dag::DagEngine {
public:
    explicit FishHashEngine(const EngineOptions& options)
        : DagEngine(options),
          iron_fish_(search_kernel<IronFish>, threads, options, threads * sizeof(WalkSlot)),
          karlsen_(search_kernel<Karlsen>, threads, options, threads * sizeof(WalkSlot)) {}

    double prepare(const Setup& setup) override {
        coin_ = coin_of(setup);
        return DagEngine::prepare(setup);
    }

    uint32_t min_batch() const override { return std::max(iron_fish_.blocks(), karlsen_.blocks()) * threads; }
    uint32_t max_batch() const override { return 1U << 26; }

private:
    template <class Header>
    using Search = ResidentKernel<Header, uint32_t, uint32_t, uint32_t, const uint4*, Modulus, Tally>;

    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        const auto launch = [&]<class Header>(const Search<Header>& search) {
            search(stream, header_words<Header>(batch.input), batch.first_nonce, batch.count, batch.filter,
                   d_pieces(), Modulus(pages()), tally);
        };
        coin_ == Coin::iron_fish ? launch(iron_fish_) : launch(karlsen_);
    }

    Search<IronFish::Header> iron_fish_;
    Search<Karlsen::Header> karlsen_;
    Coin coin_ = Coin::iron_fish;
};

[[maybe_unused]] const bool registered =
    register_engine<FishHashEngine>("fishhash") && register_engine<FishHashEngine>("karlsenhashv2");

}  // namespace
}  // namespace adit::kernels::fishhash
