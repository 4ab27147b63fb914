#include "algo/dag/stratum.hpp"
#include "demo/dialect.hpp"
#include "support/dag_records.hpp"

namespace adit::test {
namespace {

const algo::dag::Rule& dag_rule(const char* algorithm) {
    return algo::dag::DagAlgorithm::of(algo::find(algorithm)).rule;
}

TEST(Epochs, HaveTheSizesAndSeedsOfTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const char* algorithm : {"kawpow", "etchash"}) {
        for (const Json& record : records(algorithm, "epoch")) {
            const algo::dag::Epoch epoch = dag_rule(algorithm).epoch_at(record.at("height"));
            EXPECT_EQ(epoch.number, record.at("epoch"));
            EXPECT_EQ(pow::to_hex(epoch.seed()), record.at("seed").get<std::string>());
            const algo::dag::Shape shape = dag_rule(algorithm).shape_of(epoch);
            EXPECT_EQ(shape.rows * algo::dag::row_bytes, record.at("cache_size"));
            EXPECT_EQ(shape.pages * algo::dag::page_bytes, record.at("dataset_size"));
        }
    }
}

TEST(Epochs, EndWhereTheNextStartsAndAreFoundByTheirSeeds) {
    std::mt19937 random(5);
    for (const char* algorithm : {"kawpow", "etchash", "etchash_mordor", "ethash"}) {
        const algo::dag::Rule& rule = dag_rule(algorithm);
        EXPECT_EQ(rule.epoch_at(rule.last_height()).number, algo::dag::last_epoch);
        for (int trial = 0; trial < 40; ++trial) {
            const uint32_t height = trial == 0 ? 11'699'999 : random() % rule.last_height();
            const algo::dag::Epoch epoch = rule.epoch_at(height);
            const uint32_t next = rule.next_epoch_start(height);
            EXPECT_TRUE(rule.epoch_at(next - 1) == epoch && rule.epoch_at(next) != epoch) << height;
            const uint32_t first = rule.height_of_seed(epoch.seed()).value();
            EXPECT_TRUE(rule.epoch_at(first) == epoch && (first == 0 || rule.epoch_at(first - 1) != epoch));
        }
    }
}

TEST(Epochs, OfOneSeedDifferBetweenChains) {
    const auto epoch_of = [](const char* algorithm, uint32_t steps) {
        const algo::dag::Rule& rule = dag_rule(algorithm);
        const auto height = rule.height_of_seed(algo::dag::Epoch{0, steps}.seed());
        return height ? static_cast<int>(rule.epoch_at(*height).number) : -1;
    };
    EXPECT_EQ(epoch_of("etchash", 389), 389);
    EXPECT_EQ(epoch_of("etchash", 390), 195);
    EXPECT_EQ(epoch_of("etchash", 391), -1);
    EXPECT_EQ(epoch_of("etchash_mordor", 84), 42);
    EXPECT_EQ(epoch_of("ethash", 391), 391);
    EXPECT_EQ(epoch_of("ethash", 2048), -1);
    EXPECT_FALSE(dag_rule("etchash").height_of_seed({1}));
}

TEST(Epochs, OfTodayFollowTheClockUnlessItIsFarOut) {
    const algo::dag::Rule& rule = dag_rule("kawpow");
    EXPECT_EQ(rule.height_at(0), 4'685'000U);
    EXPECT_EQ(rule.height_at(1'798'243'200 + 86'400), 4'686'440U);
    EXPECT_EQ(rule.height_at(int64_t{1} << 40), rule.last_height());
}

TEST(Epochs, OfKawpowsRelativesFollowTheirOwnRules) {
    const auto mib_at = [](const char* algorithm, uint32_t height) {
        const algo::dag::Rule& rule = dag_rule(algorithm);
        return (rule.shape_of(rule.epoch_at(height)).pages + 4096) / 8192;
    };
    EXPECT_EQ(mib_at("firopow", 1'205'099), 1536U + 8 * 926);
    for (const uint32_t height : {1'205'100U, dag_rule("firopow").last_height()}) {
        EXPECT_EQ(mib_at("firopow", height), 1536U + 8 * 650);
        EXPECT_EQ(dag_rule("firopow").epoch_at(height).seed_steps, 650U);
        EXPECT_FALSE(
            algo::find("firopow").resources(algo::dag::Input{.height = height}.packed(), {}).at(0).next);
    }
    EXPECT_EQ(mib_at("evrprogpow", 12'000), 3072U + 8);
    EXPECT_EQ(mib_at("meowpow", 824'999), 1024U + 8 * 109);
    EXPECT_EQ(mib_at("meowpow", 825'000), 1024U + 8 * 440);
    EXPECT_EQ(dag_rule("meowpow").epoch_at(825'000).seed_steps, 110U);
    EXPECT_EQ(mib_at("meowpow", dag_rule("meowpow").last_height()), 1024U + 8 * 2044);
    EXPECT_EQ(mib_at("ethw", 25'500'000), 1024U + 8 * 850);
}

TEST(DagDemoPool, GivesACompilerThreeMinutesForAProgram) {
    const auto dialect = algo::find("kawpow").demo_dialect();
    std::mt19937 random{1};
    const auto program_after = [&](uint32_t seconds) {
        return algo::dag::Job::of(*dialect->make_job(random, seconds)).height / 3;
    };
    EXPECT_EQ(program_after(179), 0U);
    EXPECT_EQ(program_after(180), 1U);
}

TEST(DagReferences, ReproduceTheVectorsOfTheFirstEpoch) {
    SKIP_WITHOUT_SHARED_DATA();
    EXPECT_GT(check_dag_records("kawpow", 0), 20U);
    EXPECT_GT(check_dag_records("etchash", 0), 10U);
}

}  // namespace
}  // namespace adit::test
