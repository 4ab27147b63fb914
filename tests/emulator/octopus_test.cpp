#include "octopus/field.cuh"
#include "support/small_octopus.hpp"

namespace adit::test {
namespace {

TEST(EmulatedOctopus, TensorCoresAgreeWithTheReferenceForEachNewHeaderHoweverItsPointsFall) {
    SmallOctopus octopus({.shared_bytes = size_t{64} * 1024});
    octopus.check_scan({octopus_equal_points}, 1000, 270);
    octopus.check_scan({octopus_double_root}, 31, 10);
}

TEST(EmulatedOctopus, DotProductsAgreeWithTheReferenceUpToTheLastNonce) {
    SmallOctopus octopus({.shared_bytes = size_t{48} * 1024});
    octopus.check_scan(octopus.random_input(), 0 - 235U, 235);
}

TEST(EmulatedOctopus, ReducesAsTheOperatorDoes) {
    namespace field = kernels::octopus;
    constexpr uint64_t largest_sum = uint64_t{32} * field::prime * 2 * field::prime;
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 10'000; ++trial) {
        const uint64_t sum = trial % 2 == 0 ? random() % largest_sum : largest_sum - trial;
        const uint32_t divided = field::divide_by_radix(sum);
        ASSERT_LT(divided, field::prime + (1U << 14));
        ASSERT_EQ(field::multiply_add(divided, field::radix), sum % field::prime);
        ASSERT_EQ(field::reduce_fully(2 * divided), 2 * divided % field::prime);
        for (const uint32_t word : {uint32_t(random()), UINT32_MAX - trial, trial % 4162 * field::prime}) {
            ASSERT_LT(field::reduce_partly(word), 2 * field::prime);
            ASSERT_EQ(field::reduce_partly(word) % field::prime, word % field::prime);
        }
    }
}

}  // namespace
}  // namespace adit::test
