// Autolykos 2: a thread has the three hashes of a nonce, and two lanes read each entry together. The rate at
// which card memory serves random reads limits it.
#include "autolykos/blake2b.cuh"
#include "autolykos/tables.cuh"
#include "cuda/read_once.cuh"
#include "dag/modulus.cuh"
#include "primitives/carry.cuh"
#include "primitives/header.cuh"

namespace adit::kernels::autolykos {
namespace {

constexpr int search_threads = 128;
/// They keep the memory busy even beside a block that builds the next table, and leave it the registers.
constexpr int search_blocks_per_multiprocessor = 5;

/// Little-endian: 32 bytes of a hash, or a number with its lowest word first.
using Words = std::array<uint32_t, 8>;

struct TableView {
    TableView(const uint4* d_table, uint32_t count)
        : d_pieces(d_table), entries(count), reciprocal(UINT64_MAX / count) {}

    ADIT_DEVICE uint32_t reduce(uint64_t x) const {
        // The quotient may be one too small.
        const auto quotient = static_cast<uint32_t>(static_cast<__uint128_t>(x) * reciprocal >> 64);
        const uint32_t rest = low(x) + quotient * entries.negated;
        return std::min(rest, rest + entries.negated);
    }

    ADIT_DEVICE uint4 read(uint32_t entry, uint32_t half) const {
        return read_once(d_pieces + half + 2 * size_t{entry});
    }

    const uint4* d_pieces;
    dag::Modulus entries;
    uint64_t reciprocal;
};

/// A sum of halves of entries.
struct HalfSum {
    ADIT_DEVICE void add(uint4 piece) {
        Carry carry;
        words[0] = carry.add(words[0], piece.x);
        words[1] = carry.add_on(words[1], piece.y);
        words[2] = carry.add_on(words[2], piece.z);
        words[3] = carry.add_on(words[3], piece.w);
        carries = carry.plus(carries);
    }

    std::array<uint32_t, 4> words{};
    uint32_t carries = 0;
};

/// Of the 32 entries that the seed names. Whole warps call it. An even lane adds up the lower halves of its
/// own entries and of its neighbour's, and the odd lane the upper halves, so that an entry takes one request.
ADIT_DEVICE Words sum_entries(Words seed, const TableView& table) {
    const uint32_t half = threadIdx.x % 2;
    HalfSum sums[2];
    ADIT_ROLLED
    for (int word = 0; word < 8; ++word) {
        uint4 pieces[8];
        ADIT_UNROLL
        for (uint32_t i = 0; i < 8; ++i) {
            const uint32_t entry =
                table.entries.reduce(pick_bytes(seed[0], seed[1], 0x0123 + i / 2 * 0x1111));
            pieces[i] = table.read(__shfl_sync(all_lanes, entry, i % 2, 2), half);
        }
        ADIT_UNROLL
        for (uint32_t i = 0; i < 8; ++i) sums[i % 2].add(pieces[i]);
        seed = {seed[1], seed[2], seed[3], seed[4], seed[5], seed[6], seed[7], seed[0]};
    }

    Words sum;
    ADIT_UNROLL
    for (int i = 0; i < 4; ++i) {
        const uint32_t other = __shfl_xor_sync(all_lanes, half == 0 ? sums[1].words[i] : sums[0].words[i], 1);
        sum[i] = half == 0 ? sums[0].words[i] : other;
        sum[4 + i] = half == 0 ? other : sums[1].words[i];
    }
    const uint32_t other_carries = __shfl_xor_sync(all_lanes, sums[1].carries, 1);
    Carry carry;
    sum[4] = carry.add(sum[4], half == 0 ? sums[0].carries : other_carries);
    sum[5] = carry.add_on(sum[5], 0);
    sum[6] = carry.add_on(sum[6], 0);
    sum[7] = carry.plus(sum[7]);
    return sum;
}

/// A number as the first 32 bytes of a block, the most significant first.
ADIT_DEVICE Block block_of(const Words& number) {
    Block block = {};
    ADIT_UNROLL
    for (int i = 0; i < 4; ++i) block[i] = swap_bytes(join(number[6 - 2 * i], number[7 - 2 * i]));
    return block;
}

/// The message and the nonce.
ADIT_DEVICE Block first_block(const dag::InputWords& input, uint32_t nonce) {
    Block block = {};
    ADIT_UNROLL
    for (int i = 0; i < 4; ++i) block[i] = join(input[2 * i], input[2 * i + 1]);
    block[4] = swap_bytes(join(nonce, input[dag::upper_nonce_index]));
    return block;
}

/// The entry's 31 bytes, and then those of the first block.
ADIT_DEVICE Block second_block(const Block& first, const TableView& table, uint32_t entry) {
    const uint4 lower = table.read(entry, 0);
    const uint4 upper = table.read(entry, 1);
    Block block = block_of({lower.x, lower.y, lower.z, lower.w, upper.x, upper.y, upper.z, upper.w});
    ADIT_UNROLL
    for (int i = 0; i < 5; ++i) block[4 + i] = first[i];
    ADIT_UNROLL
    for (int i = 0; i < 9; ++i) block[i] = block[i] >> 8 | block[i + 1] << 56;
    return block;
}

/// The three hashes share one copy of the compression, which spares the instruction cache.
ADIT_DEVICE uint32_t top_word(const dag::InputWords& input, uint32_t nonce, const TableView& table) {
    Block block = first_block(input, nonce);
    ADIT_ROLLED
    for (int step = 0;; ++step) {
        Digest hash = first_chain();
        compress<Pipe::logic>(hash, block, step == 0 ? 40 : step == 1 ? 71 : 32, true);
        if (step == 0) {
            block = second_block(first_block(input, nonce), table, table.reduce(swap_bytes(hash[3])));
        } else if (step == 1) {
            block = block_of(sum_entries({low(hash[0]), high(hash[0]), low(hash[1]), high(hash[1]),
                                          low(hash[2]), high(hash[2]), low(hash[3]), high(hash[3])},
                                         table));
        } else {
            return swap_bytes(low(hash[0]));
        }
    }
}

__global__ __launch_bounds__(search_threads, search_blocks_per_multiprocessor +
                                                 1) void search_kernel(dag::InputWords input,
                                                                       uint32_t first_nonce, uint32_t count,
                                                                       uint32_t filter, TableView table,
                                                                       Tally tally) {
    for_each_long_hash(&tally.d_counters->nonces_taken, count, [&](uint32_t offset, bool real) {
        if (top_word(input, first_nonce + offset, table) <= filter && real)
            tally.report(first_nonce + offset);
    });
    if (blockIdx.x == 0 && threadIdx.x == 0) tally.results->hashes = count;
}

class AutolykosEngine final : public CudaEngine {
public:
    explicit AutolykosEngine(const EngineOptions& options)
        : tables_(options), search_(search_kernel, search_threads, options) {
        search_ = search_.on_blocks(std::min<uint32_t>(
            search_.blocks(),
            search_blocks_per_multiprocessor * device_attribute(cudaDevAttrMultiProcessorCount)));
    }

    double prepare(const Setup& setup) override { return tables_.prepare(setup); }

    std::vector<uint8_t> read_dataset(uint64_t offset, size_t size) const override {
        std::vector<uint8_t> bytes(size);
        check(cudaMemcpy(bytes.data(), reinterpret_cast<const std::byte*>(tables_.d_pieces()) + offset, size,
                         cudaMemcpyDeviceToHost),
              "read the table");
        return bytes;
    }

    uint32_t min_batch() const override { return search_.blocks() * search_threads; }
    uint32_t max_batch() const override { return 1U << 28; }

private:
    void enqueue(const Batch& batch, cudaStream_t stream, Tally tally) override {
        search_(stream, header_words<dag::InputWords>(batch.input), batch.first_nonce, batch.count,
                batch.filter, TableView(tables_.d_pieces(), tables_.entries()), tally);
        tables_.build_ahead();
    }

    Tables tables_;
    ResidentKernel<dag::InputWords, uint32_t, uint32_t, uint32_t, TableView, Tally> search_;
};

[[maybe_unused]] const bool registered = register_engine<AutolykosEngine>("autolykos2");

}  // namespace
}  // namespace adit::kernels::autolykos
