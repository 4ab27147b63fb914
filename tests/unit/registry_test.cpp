// What every algorithm must do. tests/e2e/test_algorithms.py runs the commands for each.
#include <gtest/gtest.h>

#include <set>

#include "algo/algorithm.hpp"
#include "pool/dialect.hpp"

namespace adit::test {
namespace {

TEST(Registry, FindsEachAlgorithmByEachOfItsNames) {
    for (const algo::Algorithm* algorithm : algo::all()) {
        EXPECT_EQ(&algo::find(algorithm->name), algorithm);
        for (const std::string_view alias : algorithm->aliases)
            EXPECT_EQ(&algo::find(alias), algorithm) << alias;
        EXPECT_EQ(algo::find(algorithm->kernel).family, algorithm->family);
        EXPECT_FALSE(algorithm->dialects().empty());
    }
}

TEST(Registry, HasInputsOfOneSizeThatDifferAndResourcesThatAreNamedOnce) {
    std::mt19937 random(1);
    for (const algo::Algorithm* algorithm : algo::all()) {
        SCOPED_TRACE(algorithm->name);
        const uint32_t height = algorithm->height_at(0);
        EXPECT_LE(height, algorithm->last_height);
        const pow::Bytes input = algorithm->random_input(random, height);
        EXPECT_NE(input, algorithm->random_input(random, height));
        EXPECT_EQ(input.size(), algorithm->known_answer().position.input.size());
        for (const backend::Backend* backend : backend::all()) {
            std::set<std::string> kinds;
            for (const auto& [now, next] :
                 algorithm->resources(input, {.backend = std::string(backend->name())})) {
                EXPECT_TRUE(kinds.insert(now.kind).second);
                EXPECT_TRUE(!next || (next->kind == now.kind && next->id != now.id));
            }
        }
        EXPECT_THROW(algorithm->make_resource("nothing:1:2"), std::invalid_argument);
    }
}

}  // namespace
}  // namespace adit::test
