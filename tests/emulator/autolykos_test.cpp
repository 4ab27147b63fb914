// Autolykos 2 on the emulated card, where a part of a table is built as soon as it is launched.
#include "card.hpp"
#include "support/small_table.hpp"

namespace adit::test {
namespace {

class EmulatedAutolykos : public testing::Test {
protected:
    EmulatedAutolykos() { emulator::free_memory = ample; }
    ~EmulatedAutolykos() override {
        table_.reset();
        emulator::free_memory = free_before_;
    }

    /// Beside what a second table leaves alone.
    static void leave_room_for(size_t entries) { emulator::free_memory = (size_t{128} << 20) + 32 * entries; }
    static size_t entries_held_since(size_t free) { return (free - emulator::free_memory) / 32; }

    static constexpr size_t ample = size_t{512} << 20;

    size_t free_before_ = emulator::free_memory;
    std::optional<SmallTable> table_{
        kernels::EngineOptions{.shared_bytes = size_t{48} * 1024, .max_blocks = 1}};
};

TEST_F(EmulatedAutolykos, TheTableAndTheSearchAgreeWithTheReference) {
    table_->move_to(1'950'000, 151);
    table_->check_entries(151);
    for (const uint32_t count : {1, 33}) table_->check_scan(count);
}

TEST_F(EmulatedAutolykos, FollowsTheHeightBothWaysAndAcrossAGrowth) {
    const size_t free = emulator::free_memory;
    const auto entries_at = [](uint32_t height) { return height < 12 ? 40U : 42U; };
    for (const uint32_t height : {10, 11, 12, 13, 12, 11, 12, 500, 10}) {
        table_->move_to(height, entries_at(height), entries_at(height + 1));
        table_->check_entries(5);
        table_->check_scan(2);
        EXPECT_EQ(entries_held_since(free), entries_at(height) + entries_at(height + 1)) << height;
    }
}

TEST_F(EmulatedAutolykos, ATableThatWasBuiltAheadTakesOneStepEvenAfterAStepBack) {
    // One more than a part.
    constexpr uint32_t entries = 4097;
    table_->move_to(7, 3, entries);
    for (int batch = 0; batch < 2; ++batch) table_->search(1);
    EXPECT_EQ(table_->move_to(8, entries, 3), 1U);
    table_->move_to(7, 3, entries);
    EXPECT_EQ(table_->move_to(8, entries, 3), 1U);
    table_->check_entries(5);
    EXPECT_LT(table_->step_to(20, entries), 1);
}

TEST_F(EmulatedAutolykos, HoldsOneTableWhereNoBlockWillFollowOrASecondDoesNotFit) {
    leave_room_for(81);
    const size_t free = emulator::free_memory;
    const auto held_at = [&](uint32_t height, uint32_t entries, uint32_t next_entries) {
        table_->move_to(height, entries, next_entries);
        table_->check_scan(2);
        return entries_held_since(free);
    };
    EXPECT_EQ(held_at(1, 40, 0), 40U);
    EXPECT_EQ(held_at(2, 40, 40), 80U);
    EXPECT_EQ(held_at(3, 40, 42), 40U);
    EXPECT_EQ(held_at(4, 42, 42), 42U);
    EXPECT_EQ(held_at(2, 40, 40), 80U);
    EXPECT_EQ(held_at(9, 80, 80), 80U);
}

TEST_F(EmulatedAutolykos, OneTableMayTakeAllOfTheCard) {
    emulator::free_memory = 42 * 32;
    table_->move_to(1, 40, 42);
    table_->move_to(2, 42, 42);
    table_->check_scan(2);
    try {
        table_->move_to(1'950'000, 250'545'015);
        FAIL() << "it found room";
    } catch (const kernels::DeviceError& error) {
        EXPECT_TRUE(error.permanent());
        EXPECT_STREQ(error.what(), "the table needs 7647 MB of card memory, and 0 MB is free");
    }
}

}  // namespace
}  // namespace adit::test
