#include <gtest/gtest.h>

#include <future>

#include "support/graphs.hpp"

namespace adit::test {
namespace {

void expect_known_proof(const char* name, const kernels::EngineOptions& options) {
    const algo::Algorithm& algorithm = algo::find(name);
    const algo::Position known = algorithm.known_answer().position;
    const auto solver = kernels::make_engine(name, "cuda", options);
    launch_graph(*solver, known);
    const kernels::BatchResult result = collect(*solver);
    ASSERT_EQ(result.candidates.size(), 1U);
    EXPECT_TRUE(algorithm.verifier({})->broken_rules(known.input, result.candidates.front()).empty());
    EXPECT_EQ(result.dropped.records + result.dropped.pairs + result.dropped.candidates, 0U);
    EXPECT_LT(solver->memory_bytes(), size_t{7} << 30) << "it has to fit a card of 8 GB";
}

TEST(Cuckaroo, FindsTheRealBlocksProofOnTheWholeCard) {
    expect_known_proof("cuckaroo29", {});
}

TEST(Cuckaroo, FindsTheRealBlocksProofAsOnSmallerCards) {
    expect_known_proof("cuckaroo29", {.shared_bytes = size_t{99} * 1024, .max_blocks = 46});
    expect_known_proof("cuckaroo29", {.shared_bytes = size_t{64} * 1024, .max_blocks = 34});
}

TEST(CuckarooInSmall, FindsAProofWithLinesOfEachLength) {
    for (const size_t kb : {7, 4, 2})
        expect_known_proof("cuckaroo19", {.shared_bytes = kb * 1024, .max_blocks = 4});
}

TEST(Cuckaroo, SkipsTheGraphsThatItHasNotBegunWhenTheJobIsGone) {
    const auto solver = kernels::make_engine("cuckaroo29", "cuda", {});
    // The first graph loads the kernels, and would be over before the last is launched.
    solve_graphs(*solver, 0, 1);
    const size_t depth = solver->queue_depth().most;
    for (size_t i = 0; i < depth; ++i) launch_graph(*solver, graph_at(i));
    solver->cancel();
    uint32_t work = 0;
    for (size_t i = 0; i < depth; ++i) work += collect(*solver).work;
    EXPECT_LT(work, depth);

    launch_graph(*solver, algo::find("cuckaroo29").known_answer().position);
    EXPECT_EQ(collect(*solver).candidates.size(), 1U);
}

TEST(CuckarooYield, DISABLED_IsThatOfTheExactSearchAtTheTestSize) {
    constexpr size_t graphs = 8400;
    std::vector<Proofs> exact(graphs);
    std::vector<std::future<void>> searches;
    const size_t threads = std::thread::hardware_concurrency();
    for (size_t first = 0; first < threads; ++first) {
        searches.push_back(std::async(std::launch::async, [&, first] {
            for (size_t nonce = first; nonce < graphs; nonce += threads) exact[nonce] = exact_proofs(nonce);
        }));
    }
    const auto results = solve_graphs(*kernels::make_engine("cuckaroo19", "cuda", {}), 0, graphs);
    searches.clear();

    size_t all = 0;
    size_t found = 0;
    for (size_t nonce = 0; nonce < graphs; ++nonce) {
        EXPECT_TRUE(std::ranges::includes(exact[nonce], proofs_of(results[nonce]))) << nonce;
        all += exact[nonce].size();
        found += proofs_of(results[nonce]).size();
    }
    std::printf("%zu of the %zu proofs in %zu graphs\n", found, all, graphs);
    EXPECT_GT(all, graphs / 60);
    EXPECT_GE(100 * found, 95 * all);
}

}  // namespace
}  // namespace adit::test
