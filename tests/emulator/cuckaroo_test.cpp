// The Cuckaroo solver on the emulated card, at the test size. Its buckets are a 32nd as many as those of the
// full size, and the limits of shared memory are scaled to match.
#include "card.hpp"
#include "support/graphs.hpp"

#include <gmock/gmock.h>

namespace adit::test {
namespace {

std::unique_ptr<kernels::Engine> solver_within(size_t kb) {
    return kernels::make_engine("cuckaroo19", "cuda", {.shared_bytes = kb * 1024});
}

TEST(EmulatedCuckaroo, FindsWhatTheExactSearchFindsWithLinesOfEachLength) {
    for (const auto& [kb, nonce] : {std::pair{7, 16}, {4, 40}, {2, 70}}) {
        const kernels::BatchResult result = solve_graphs(*solver_within(kb), nonce, 1).at(0);
        EXPECT_EQ(proofs_of(result), exact_proofs(nonce)) << kb << " KB";
        EXPECT_THAT(result.candidates, testing::SizeIs(testing::Ge(1)));
        EXPECT_EQ(result.dropped.records + result.dropped.pairs + result.dropped.candidates, 0U);
    }
}

TEST(EmulatedCuckaroo, KeepsGraphsInFlightApart) {
    // The second and the third have a proof each.
    const auto results = solve_graphs(*solver_within(7), 326, 3);
    EXPECT_THAT(results[0].candidates, testing::IsEmpty());
    for (const uint32_t nonce : {327, 328}) {
        EXPECT_EQ(proofs_of(results[nonce - 326]), exact_proofs(nonce));
        EXPECT_EQ(results[nonce - 326].candidates.at(0).nonce, nonce);
    }
}

TEST(EmulatedCuckaroo, SaysWhatACardLacks) {
    EXPECT_THAT([] { solver_within(1); }, testing::ThrowsMessage<kernels::DeviceError>(
                                              testing::HasSubstr("needs 2 KB of shared memory")));
    const size_t free_before = std::exchange(emulator::free_memory, size_t{500'000});
    EXPECT_THAT([] { solver_within(7); }, testing::ThrowsMessage<kernels::DeviceError>(testing::HasSubstr(
                                              "Cuckaroo19 needs 8 MB of card memory, and 0 MB is free")));
    emulator::free_memory = free_before;
}

}  // namespace
}  // namespace adit::test
