#include "support/small_table.hpp"

namespace adit::test {
namespace {

TEST(AutolykosKernels, AgreeWithTheReferenceAtEveryLaunchShape) {
    for (const uint32_t blocks : {UINT32_MAX, 7U, 1U}) {
        SmallTable table({.shared_bytes = size_t{48} * 1024, .max_blocks = blocks});
        table.move_to(1'950'000, 2111);
        table.check_entries(2111);
        for (const uint32_t count : {1, 31, 33, 150}) table.check_scan(count);
    }
}

TEST(AutolykosKernels, FollowTheHeightHoweverFarTheNextTableHasCome) {
    SmallTable table({.max_blocks = 1});
    const auto entries_at = [](uint32_t height) { return height < 13 ? 9001U : 9451U; };
    uint32_t batches = 0;
    for (const uint32_t height : {10, 11, 12, 13, 12, 13, 500}) {
        table.move_to(height, entries_at(height), entries_at(height + 1));
        table.check_entries(50);
        for (uint32_t i = batches++ % 4; i > 0; --i) table.check_scan(20);
    }
}

TEST(AutolykosKernels, GiveUpATableInMidBuild) {
    SmallTable table({.max_blocks = 1});
    for (const uint32_t entries : {9001U, 9451U}) {
        ASSERT_LT(table.step_to(1, 9001), 1);
        table.move_to(2, entries);
        table.check_entries(50);
    }
}

}  // namespace
}  // namespace adit::test
