// How often the fast kernels slip. This is a .cu file so that it can compare whole hashes on the card.
#include <gtest/gtest.h>

#include "quantus/variant.cuh"

namespace adit::kernels::quantus {
namespace {

template <class Rounds>
__global__ __launch_bounds__(Rounds::threads, Rounds::blocks) void report_slips(Stretch stretch,
                                                                                Addends addends,
                                                                                Tables tables, Tally tally) {
    const Rounds rounds(tables.d_matrices);
    for_each_long_hash(&tally.d_counters->nonces_taken, stretch.count, [&](uint32_t offset, bool /*real*/) {
        if (fast_top_word(rounds, addends, stretch.start, offset) !=
            stretch.search.top_word(stretch.first_nonce + offset, *tables.d_constants))
            tally.report(offset);
    });
}

/// Chance moves the count by about 6%.
template <class Rounds>
void expect_fewer_slips_than_one_in_a_million() {
    constexpr uint32_t lines = 4;
    const CardTables tables;
    const Addends addends(Rounds::biased_entry);
    const ResidentKernel<Stretch, Addends, Tables, Tally> kernel(report_slips<Rounds>, Rounds::threads, {},
                                                                 Rounds::shared_bytes);
    const auto d_counters = allocate_on_device<Counters>();
    const auto results = allocate_pinned<Results>();
    uint32_t slips = 0;
    for (uint32_t line = 0; line < lines; ++line) {
        Input input{line};
        input.back() = along_lines;
        const Search search(input);
        const uint32_t first = line * points_on_line;
        Counters counters{};
        check(cudaMemset(d_counters.get(), 0, sizeof counters), "clear counters");
        kernel(nullptr, {search, {search, first, addends}, first, points_on_line, 0}, addends, tables.view(),
               {d_counters.get(), results.get()});
        check(cudaMemcpy(&counters, d_counters.get(), sizeof counters, cudaMemcpyDeviceToHost),
              "count slips");
        slips += counters.found;
    }
    const double millions = lines * (points_on_line / 1e6);
    std::printf("%s: %u slips in %.0f million nonces, or %.2f in a million\n", Rounds::name, slips, millions,
                slips / millions);
    EXPECT_GT(slips, 0U) << "the comparison is blind";
    EXPECT_LT(slips, millions);
}

TEST(QuantusSlips, AreRareOnTheIntegerPipes) {
    expect_fewer_slips_than_one_in_a_million<IntegerRounds>();
}

TEST(QuantusSlips, AreRareOnTheTensorCores) {
    if (!has_tensor_code(report_slips<TensorRounds>)) GTEST_SKIP() << "this card has no tensor cores";
    expect_fewer_slips_than_one_in_a_million<TensorRounds>();
}

}  // namespace
}  // namespace adit::kernels::quantus
