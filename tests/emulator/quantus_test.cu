// The fast arithmetic of Quantus. This is a .cu file so that it can call device functions.
#include <gtest/gtest.h>

#include <random>

#include "quantus/variant.cuh"

namespace adit::kernels::quantus {
namespace {

TEST(EmulatedQuantus, TheFastSeventhPowerIsTheExactOne) {
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 20'000; ++trial) {
        const uint64_t x = random();
        const uint64_t addend = random() % prime;
        ASSERT_EQ(reduce(fast::seventh_power(x, Addend::of(addend))), add(seventh_power(x), addend)) << x;
    }
}

TEST(EmulatedQuantus, TheFastOuterLayerIsTheExactOneLessItsBias) {
    std::mt19937_64 random(2);
    for (int trial = 0; trial < 5'000; ++trial) {
        State state{};
        // Some have only large lanes or only small ones, so that the sums wrap most and least often.
        for (uint64_t& lane : state)
            lane = trial % 3 == 0 ? random() : random() >> 4 ^ (trial % 3 == 1 ? 0 : UINT64_MAX);
        const State exact = outer_layer(state);
        fast::outer_layer(state);
        for (int i = 0; i < lanes; ++i)
            ASSERT_EQ(reduce(state[i] + (Wide{outer_bias} << 64)), exact[i]) << trial;
    }
}

/// Its hashes are wrong: the same way each time, as after a slip, or anew each time, as on a faulty card.
template <bool repeats>
struct SpoiledRounds : IntegerRounds {
    using IntegerRounds::IntegerRounds;

    void operator()(State& state, const Addends& addends) const {
        IntegerRounds::operator()(state, addends);
        state[0] += repeats ? 1 : ++calls;
    }

    mutable uint64_t calls = 0;
};

/// Those that are reported and do not pass.
template <class Rounds>
size_t false_candidates() {
    constexpr uint32_t filter = 0x3fffffff;
    Input input{};
    input.back() = along_lines;
    const Search search(input);
    const CardTables tables;
    const Variant variant = Variant::of<Rounds>({.max_blocks = 1});
    Counters counters{};
    Results results{};
    variant.kernel(nullptr, {search, {search, 0, variant.addends}, 0, 128, filter}, variant.addends,
                   tables.view(), &counters.nonces_taken, {&counters, &results});
    return std::count_if(results.candidates, results.candidates + counters.found,
                         [&](uint64_t nonce_plus_1) { return search.top_word(nonce_plus_1 - 1) > filter; });
}

TEST(EmulatedQuantus, ASlipGivesNoFalseCandidateButAFaultOfTheCardDoes) {
    EXPECT_EQ(false_candidates<SpoiledRounds<true>>(), 0U);
    EXPECT_GT(false_candidates<SpoiledRounds<false>>(), 5U);
}

}  // namespace
}  // namespace adit::kernels::quantus
