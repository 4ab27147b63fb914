#include "support/small_fish_dataset.hpp"

namespace adit::test {
namespace {

TEST(FishHashKernels, AgreeWithTheReferenceAtEveryLaunchShape) {
    for (const uint32_t blocks : {UINT32_MAX, 3U, 1U}) {
        SmallFishDataset dataset("fishhash", {.shared_bytes = size_t{48} * 1024, .max_blocks = blocks});
        for (const uint32_t count : {1, 31, 33, 400}) {
            dataset.check_scan("fishhash", count);
            dataset.check_scan("karlsenhashv2", count);
        }
    }
}

}  // namespace
}  // namespace adit::test
