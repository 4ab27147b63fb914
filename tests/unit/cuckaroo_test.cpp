#include <gmock/gmock.h>

#include "cuckaroo/graph.hpp"
#include "support/graphs.hpp"
#include "support/shared_data.hpp"
#include "worker/judge.hpp"

namespace adit::test {
namespace {

namespace cuckaroo = algo::cuckaroo;

using testing::Optional;
using testing::StartsWith;

cuckaroo::Graph graph_of(const Json& record) {
    cuckaroo::Graph graph{record.at("bits"), {}};
    const pow::Bytes keys = bytes(record.at("keys"));
    for (size_t i = 0; i < graph.keys.size(); ++i) graph.keys[i] = pow::load_le<uint64_t>(&keys[8 * i]);
    return graph;
}

TEST(CuckarooReference, TakesTheRealProofWithItsKeysAndHash) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Json& record : records("cuckaroo29", "real")) {
        const uint64_t nonce = std::stoull(record.at("nonce").get<std::string>());
        const cuckaroo::Graph graph = cuckaroo::Graph::of(29, nonce, hash256(record.at("input")));
        EXPECT_EQ(graph.keys, graph_of(record).keys);
        EXPECT_EQ(cuckaroo::broken_rule(graph, record.at("edges")), std::nullopt);
        EXPECT_EQ(pow::to_hex(cuckaroo::proof_hash(29, record.at("edges"))), record.at("hash"));

        const algo::Position position = cuckaroo::position_of(nonce, hash256(record.at("input")));
        EXPECT_EQ(kernels::cuckaroo::keys_of(position.input, position.nonce), graph.keys);
    }
}

TEST(CuckarooReference, FindsGrinsProofs) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Json& record : records("cuckaroo29", "small"))
        EXPECT_THAT(cuckaroo::all_proofs(graph_of(record)),
                    testing::Contains(record.at("edges").get<cuckaroo::EdgeList>()));
}

TEST(CuckarooReference, KeepsTheTwoSidesApart) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Json& record : records("cuckaroo29", "invalid"))
        EXPECT_THAT(cuckaroo::broken_rule(graph_of(record), record.at("edges")),
                    Optional(StartsWith("cycle: ")));
}

TEST(CuckarooReference, NamesTheRuleThatAChangedProofBreaks) {
    const cuckaroo::Graph graph = cuckaroo::Graph::of(19, 16, {});
    const cuckaroo::EdgeList proof = cuckaroo::all_proofs(graph).at(0);
    const auto rule_after = [&](const std::function<void(cuckaroo::EdgeList&)>& change) {
        cuckaroo::EdgeList edges = proof;
        change(edges);
        const std::string rule = cuckaroo::broken_rule(graph, edges).value_or("none");
        return rule.substr(0, rule.find(':'));
    };
    EXPECT_EQ(rule_after([](auto& /*edges*/) {}), "none");
    EXPECT_EQ(rule_after([](auto& edges) { edges.pop_back(); }), "length");
    EXPECT_EQ(rule_after([](auto& edges) { edges.back() += 1 << 19; }), "range");
    EXPECT_EQ(rule_after([](auto& edges) { std::swap(edges[3], edges[4]); }), "order");
    EXPECT_EQ(rule_after([](auto& edges) { edges[3] = edges[4]; }), "order");
    for (size_t i = 0; i < proof.size(); ++i)
        EXPECT_EQ(rule_after([&](auto& edges) { ++edges[i]; }), "cycle") << i;
}

/// Takes any edges for a proof, whose hash is its first byte.
class CredulousVerifier final : public algo::Verifier {
public:
    algo::Proof hash(pow::ByteView /*input*/, const kernels::Candidate& candidate) const override {
        return {{candidate.solution.at(0)}, candidate.solution};
    }
};

TEST(CuckarooShares, OnlyTheBestProofOfAGraphGoesToAPoolButSolveGetsAll) {
    const auto shares = [](bool exhaustive) {
        const worker::Work work{.target = pow::Target::easiest(), .exhaustive = exhaustive};
        worker::Progress progress;
        std::vector<pow::Bytes> proofs;
        for (const worker::Found& found : worker::Judge().judge(
                 {algo::find("cuckaroo19"), CredulousVerifier(), work, {.first_nonce = 7, .count = 1}},
                 {.work = 1, .candidates = {{7, {5}}, {7, {3}}, {7, {4}}}}, progress))
            proofs.push_back(found.data);
        EXPECT_EQ(progress.verified, 3U);
        return proofs;
    };
    EXPECT_EQ(shares(false), std::vector<pow::Bytes>{{3}});
    EXPECT_EQ(shares(true).size(), 3U);
}

/// Node n is number n / 2 of side n % 2, so a path takes even and odd nodes in turn.
class CycleSearch : public testing::Test {
protected:
    /// Through new nodes. Both ends are on side U, so the length is even.
    void add_path(uint32_t from, uint32_t to, uint32_t length) {
        for (uint32_t at = from, step = 1; step <= length; ++step) {
            const uint32_t next = step == length ? to : 2 * next_number_++ + step % 2;
            edges_.push_back(step % 2 == 1 ? kernels::cuckaroo::Edge{at / 2, next / 2}
                                           : kernels::cuckaroo::Edge{next / 2, at / 2});
            at = next;
        }
    }

    /// In whatever order the edges come.
    void expect_cycles(size_t count) {
        for (int order = 0; order < 10; ++order) {
            std::ranges::shuffle(edges_, random_);
            std::set<std::set<kernels::cuckaroo::Edge>> different;
            const std::vector<kernels::cuckaroo::Cycle> cycles = kernels::cuckaroo::find_cycles(edges_);
            for (const kernels::cuckaroo::Cycle& cycle : cycles)
                EXPECT_EQ(different.emplace(cycle.begin(), cycle.end()).first->size(), 42U);
            EXPECT_EQ(std::pair(cycles.size(), different.size()), std::pair(count, count));
        }
    }

    std::vector<kernels::cuckaroo::Edge> edges_;
    uint32_t next_number_ = 100;
    std::mt19937 random_{1};
};

TEST_F(CycleSearch, TakesOnlyCyclesOf42Edges) {
    expect_cycles(0);
    for (const uint32_t length : {2, 4, 40, 44, 84}) add_path(length, length, length);
    add_path(10, 12, 42);
    expect_cycles(0);
    add_path(12, 12, 42);
    expect_cycles(1);
}

TEST_F(CycleSearch, FindsCyclesThatShareEdges) {
    for (const uint32_t length : {20, 22, 22, 20, 30}) add_path(0, 2, length);
    expect_cycles(4);
}

TEST_F(CycleSearch, TakesNoWalkThatPassesANodeTwice) {
    add_path(0, 0, 20);
    add_path(0, 0, 22);
    expect_cycles(0);
}

TEST_F(CycleSearch, GivesUpOnATangle) {
    // Its 20 nodes a side are too few for a proof, and have more paths than could ever be walked.
    for (uint32_t edge = 0; edge < 400; ++edge) edges_.push_back({edge / 20, edge % 20});
    EXPECT_THAT(kernels::cuckaroo::find_cycles(edges_), testing::IsEmpty());
}

}  // namespace
}  // namespace adit::test
