#include <gmock/gmock.h>

#include <set>

#include "algo/quantus/algorithm.hpp"
#include "quantus/search.hpp"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

namespace quantus = algo::quantus;

quantus::State lanes_of(const Json& list) {
    quantus::State state{};
    std::ranges::transform(list, state.begin(),
                           [](const std::string& lane) { return std::stoull(lane, nullptr, 16); });
    return state;
}

TEST(Quantus, BothPermutationsGiveTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Json& record : records("quantus", "permutation")) {
        const quantus::State input = lanes_of(record.at("input"));
        EXPECT_EQ(quantus::permute(input), lanes_of(record.at("output")));
        EXPECT_EQ(kernels::quantus::permute(input, kernels::quantus::round_constants),
                  lanes_of(record.at("output")));
    }
}

TEST(Quantus, TheReferenceGivesTheHashesOfTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Json& record : records("quantus", "hash")) {
        quantus::Nonce nonce{};
        std::ranges::copy(bytes(record.at("nonce")), nonce.begin());
        EXPECT_EQ(pow::to_hex(quantus::pow_hash(hash256(record.at("input")), nonce)), record.at("hash"));
    }
}

TEST(Quantus, TheExactReductionIsRightAtEveryEdge) {
    const std::array<uint32_t, 6> words = {0, 1, 2, 0x80000000, 0xfffffffe, 0xffffffff};
    for (size_t choice = 0; choice < size_t{6} * 6 * 6 * 6; ++choice) {
        kernels::quantus::Wide number = 0;
        for (size_t place = 0, rest = choice; place < 4; ++place, rest /= 6)
            number = number << 32 | words[rest % 6];
        ASSERT_EQ(kernels::quantus::reduce(number), static_cast<uint64_t>(number % kernels::quantus::prime))
            << choice;
    }
}

TEST(Quantus, AStepAlongALineMovesOnlyTwoLanesOfTheFirstOuterLayer) {
    std::mt19937 random(1);
    kernels::quantus::Input input{};
    std::ranges::generate(input, std::ref(random));
    input.back() = kernels::quantus::along_lines;
    const kernels::quantus::Search search(input);
    for (uint32_t line = 0; line < 32; ++line) {
        const uint32_t first = line * kernels::quantus::points_on_line;
        const uint32_t steps = line % 2 == 0 ? kernels::quantus::points_on_line - 1
                                             : random() % kernels::quantus::points_on_line;
        kernels::quantus::State expected = kernels::quantus::outer_layer(search.absorbed(first));
        expected[0] = kernels::quantus::add(expected[0], uint64_t{kernels::quantus::lane_step} * steps);
        expected[4] = kernels::quantus::subtract(expected[4], uint64_t{kernels::quantus::lane_step} * steps);
        EXPECT_EQ(kernels::quantus::outer_layer(search.absorbed(first + steps)), expected) << line;
    }
}

TEST(Quantus, EachNumberStandsForANonceOfItsOwnWithTheSameFirstHalf) {
    quantus::Input input;
    input.nonce.fill(0xc3);
    std::set<quantus::Nonce> nonces;
    for (uint32_t line = 0; line < 32; ++line) {
        for (uint32_t step = 0; step < 20; ++step) {
            const uint32_t number = line * kernels::quantus::points_on_line + step - 10;
            const quantus::Nonce nonce = quantus::Input::at(input.packed(), number).nonce;
            EXPECT_TRUE(nonces.insert(nonce).second) << number;
            EXPECT_THAT(std::span(nonce).first(32), testing::Each(0xc3));
        }
    }
}

}  // namespace
}  // namespace adit::test
