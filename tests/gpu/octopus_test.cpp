#include "support/small_octopus.hpp"

namespace adit::test {
namespace {

TEST(OctopusKernels, AgreeWithTheReferenceAtEveryLaunchShape) {
    for (const size_t kb : {48, 64}) {
        for (const uint32_t blocks : {UINT32_MAX, 1U}) {
            SCOPED_TRACE(testing::Message() << kb << " KB, at most " << blocks << " blocks");
            SmallOctopus octopus({.shared_bytes = kb * 1024, .max_blocks = blocks});
            const algo::dag::Input input = octopus.random_input();
            octopus.check_scan(input, 0, 1);
            octopus.check_scan(input, 31, 226);
            octopus.check_scan(input, 0 - 600U, 600);
        }
    }
}

TEST(OctopusTables, ServeAnyHeaderHoweverItsPointsFall) {
    SmallOctopus octopus({});
    octopus.check_scan({octopus_equal_points}, 0, 64);
    octopus.check_scan({octopus_double_root}, 0, 64);
    for (uint32_t job = 0; job < 200; ++job) octopus.check_scan(octopus.random_input(), job, 16);
}

TEST(OctopusTables, AreKeptForABatchInFlightWhenTheNextHasAnotherHeader) {
    SmallOctopus octopus({});
    kernels::Engine& engine = octopus.engine();
    const std::array inputs = {octopus.random_input().packed(), octopus.random_input().packed()};
    const auto launch = [&](size_t i) { engine.launch({inputs.at(i), 5, 1U << 20, 100U << 12}); };
    std::vector<std::vector<uint32_t>> alone;
    for (size_t i = 0; i < inputs.size(); ++i) {
        launch(i);
        alone.push_back(nonces_of(collect(engine)));
        ASSERT_GT(alone.back().size(), 50U);
    }
    launch(0);
    launch(1);
    for (const std::vector<uint32_t>& nonces : alone) EXPECT_EQ(nonces_of(collect(engine)), nonces);
}

}  // namespace
}  // namespace adit::test
