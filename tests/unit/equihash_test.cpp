#include <set>

#include "algo/equihash/reference/encoding.hpp"
#include "algo/equihash/reference/solver.hpp"
#include "algo/equihash/reference/verifier.hpp"
#include "pow/target.hpp"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

namespace equihash = algo::equihash;

/// Bitcoin Gold's test network, height 140.
constexpr const char* gold_header =
    "000000209eb0ffc94a8facba759871a1190da3183b559cbb921a84a1ebe12a01b481a405113c5bf9d766cdc3abfbe406d799"
    "f114468ffe2494cbb7bc04879b1d52ac0d9f8c00000000000000000000000000000000000000000000000000000000000000"
    "45f4205bffff0720363bd5050000501d120000000000000000000000000000000000000000000000";
constexpr const char* gold_solution =
    "02a7c1530a55c60a3f65b8742872f6e5b489d220bce99a3d5557185acdf75f9afd75da73c9b6fd51658b311b48cf59c2c9d7"
    "07b6c848f8ae570d8e3ecd3cf3306d968aa3c7779e75e9627e34e5412b8430dcb2f9afd3f0a68a60d7ce2f81fb26fdb760af";

constexpr const char* header_for_48_5 =
    "0400000002af5dba74a717dcfbff7289048fa0c6abc7973a1d0f83a547abbbc2dec988a8a659a03a4fdb602244a1f393c477"
    "c8c9670ce8d449f3d57c42e98207bf2a409bb09ba394cedc7813617a221e18c46c25b0b28a2aa0260ddbd338974d51d94fd8"
    "08f1b55dffff071fef681e0fa621e564c1a5144a9facdb71a8233abc649f69a4f0caeebbe0221fdd";

equihash::Puzzle equihash_puzzle(std::string_view set, std::string_view letters, const std::string& header) {
    return {*equihash::find_parameters(set), letters, bytes(header)};
}

std::set<std::string> rules_broken_by(const equihash::Puzzle& puzzle, pow::ByteView solution) {
    std::set<std::string> names;
    for (const equihash::Rule rule : broken_rules(puzzle, solution)) names.emplace(name(rule));
    return names;
}

/// In hex. One that comes twice fails the test.
std::set<std::string> all_solutions(const equihash::Puzzle& puzzle) {
    std::set<std::string> found;
    for (const pow::Bytes& solution : solve(puzzle)) EXPECT_TRUE(found.insert(pow::to_hex(solution)).second);
    return found;
}

TEST(Equihash, AcceptsARealBlockAndGivesItsHash) {
    const pow::Bytes solution = bytes(gold_solution);
    EXPECT_TRUE(broken_rules(equihash_puzzle("equihash_144_5", "BgoldPoW", gold_header), solution).empty());
    EXPECT_EQ(pow::to_hex(equihash::block_hash(bytes(gold_header), solution)),
              "46373f71aad50543f9f4855173c92bac7b0c4e8c68898936567467adcc03d005");
}

TEST(Equihash, NamesTheRulesThatASolutionBreaks) {
    using Names = std::set<std::string>;
    const equihash::Puzzle puzzle = equihash_puzzle("equihash_144_5", "BgoldPoW", gold_header);
    const equihash::Indices right = unpack(puzzle.parameters(), bytes(gold_solution));
    const auto judge = [&](const equihash::Indices& indices) {
        return rules_broken_by(puzzle, pack(puzzle.parameters(), indices));
    };
    equihash::Indices wrong = right;
    std::swap(wrong[30], wrong[31]);
    EXPECT_EQ(judge(wrong), Names{"order"});
    std::copy_n(right.begin(), 16, wrong.begin() + 16);
    EXPECT_EQ(judge(wrong), Names{"duplicate"});
    wrong = right;
    std::ranges::sort(wrong);
    EXPECT_EQ(judge(wrong), Names{"collision"});
    wrong = right;
    ++wrong[31];
    EXPECT_EQ(judge(wrong), (Names{"collision", "nonzero"}));
    EXPECT_EQ(rules_broken_by(puzzle, equihash::with_length_prefix(bytes(gold_solution))), Names{"length"});
    EXPECT_EQ(explain(equihash::Rule::length, puzzle.parameters()),
              "a solution has 100 bytes, without its length prefix");
}

TEST(Equihash, PrefixesEachLengthAsBlocksDo) {
    const std::pair<size_t, std::string> prefixes[] = {
        {36, "24"}, {100, "64"}, {400, "fd9001"}, {1344, "fd4005"}};
    for (const auto& [size, prefix] : prefixes)
        EXPECT_EQ(pow::to_hex(equihash::with_length_prefix(pow::Bytes(size))),
                  prefix + std::string(2 * size, '0'));
}

TEST(Equihash, SolvesASmallPuzzleCompletely) {
    const std::set<std::string> expected = {
        "022d9a53b6c44e31d420a05abc22721a070e46ae9e7bd4be31797761642e79b8a7666fb4",
        "03416f5be54fb9bd91193d8df141be4154e50ac486a590b1ce178d19b116af947e219b87"};
    EXPECT_EQ(all_solutions(equihash_puzzle("equihash_48_5", "ZcashPoW", header_for_48_5)), expected);
}

TEST(Equihash, RefusesWhatItCannotTake) {
    EXPECT_EQ(equihash::find_parameters("equihash_125_4"), nullptr);
    EXPECT_THROW(equihash_puzzle("equihash_48_5", "Zcash", header_for_48_5), std::invalid_argument);
    EXPECT_THROW(equihash_puzzle("equihash_48_5", "ZcashPoW", "00"), std::invalid_argument);
    EXPECT_THROW(solve(equihash_puzzle("equihash_144_5", "BgoldPoW", gold_header)), std::invalid_argument);
}

class EquihashVectors : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override { SKIP_WITHOUT_SHARED_DATA(); }

    static equihash::Puzzle puzzle_of(const Json& record) {
        return equihash_puzzle(GetParam(), record.at("personalization").get<std::string>(),
                               record.at("input"));
    }
};

TEST_P(EquihashVectors, RealBlocksPass) {
    for (const Json& record : records(GetParam(), "real")) {
        const equihash::Puzzle puzzle = puzzle_of(record);
        const pow::Bytes solution = bytes(record.at("solution"));
        EXPECT_TRUE(broken_rules(puzzle, solution).empty()) << record.at("input");
        const pow::Hash256 hash = equihash::block_hash(bytes(record.at("input")), solution);
        EXPECT_EQ(hash, hash256(record.at("hash")));
        EXPECT_TRUE(pow::Target(hash256(record.at("target"))).is_met_by(hash));

        const equihash::Indices indices = unpack(puzzle.parameters(), solution);
        EXPECT_EQ(pack(puzzle.parameters(), indices), solution);
        if (puzzle.parameters().k == 5) {
            EXPECT_EQ(indices, record.at("indices").get<equihash::Indices>());
        }
    }
}

TEST_P(EquihashVectors, IndicesHashAsListed) {
    for (const Json& record : records(GetParam(), "index")) {
        const equihash::Puzzle puzzle = puzzle_of(record);
        for (size_t i = 0; i < record.at("indices").size(); ++i) {
            const equihash::BitString hash = puzzle.hash(record.at("indices").at(i).get<uint32_t>());
            EXPECT_EQ(pow::to_hex({hash.data(), puzzle.parameters().hash_size()}),
                      record.at("hashes").at(i).get<std::string>());
        }
    }
}

TEST_P(EquihashVectors, InvalidSolutionsBreakJustTheListedRules) {
    for (const Json& record : records(GetParam(), "invalid")) {
        EXPECT_EQ(rules_broken_by(puzzle_of(record), bytes(record.at("solution"))),
                  record.at("violates").get<std::set<std::string>>())
            << record.at("note");
    }
}

/// The plain solver finds just these where the set is small enough for it.
TEST_P(EquihashVectors, ListedSolutionsPassAndAreFound) {
    for (const Json& record : records(GetParam(), "solve")) {
        const equihash::Puzzle puzzle = puzzle_of(record);
        std::set<std::string> listed;
        for (const Json& entry : record.at("solutions")) {
            listed.insert(entry.at("solution").get<std::string>());
            EXPECT_TRUE(broken_rules(puzzle, bytes(entry.at("solution"))).empty());
        }
        if (equihash::is_small(puzzle.parameters())) {
            EXPECT_EQ(all_solutions(puzzle), listed);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Every, EquihashVectors,
                         testing::Values("equihash_144_5", "equihash_192_7", "equihash_200_9",
                                         "equihash_96_5", "equihash_48_5"),
                         [](const auto& set) { return std::string(set.param); });

}  // namespace
}  // namespace adit::test
