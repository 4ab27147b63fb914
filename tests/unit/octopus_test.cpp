// Octopus's reference and its dialect.
#include <set>

#include "algo/octopus/algorithm.hpp"
#include "platform/format.hpp"
#include "session_fixture.hpp"
#include "support/small_octopus.hpp"

namespace adit::test::octopus {
namespace {

using namespace algo::octopus;
using algo::dag::Input;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(OctopusStages, HaveTheSizesOfTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Json& record : records("octopus", "size")) {
        const algo::DatasetInfo dataset =
            algo::find("octopus").needs(Input{.height = record.at("height")}.packed()).dataset.value();
        EXPECT_EQ(dataset.source_bytes, record.at("cache_size"));
        EXPECT_EQ(dataset.items * dataset.item_bytes, record.at("dataset_size"));
    }
}

TEST(OctopusStages, ChangeEvery2To19BlocksAndEndAt20GiB) {
    const algo::Algorithm& algorithm = algo::find("conflux");
    const auto at = [](uint32_t height) { return Input{.height = height}.packed(); };
    EXPECT_EQ(algorithm.needs(at(524'287)).dataset->label, "the dataset of stage 0");
    EXPECT_EQ(algorithm.needs(at(524'288)).dataset->label, "the dataset of stage 1");
    EXPECT_EQ(algorithm.resources(at(0), {}).at(0).next->id,
              algorithm.resources(at(524'288), {}).at(0).now.id);
    EXPECT_FALSE(algorithm.resources(at(algorithm.last_height), {}).at(0).next);
    EXPECT_EQ(algorithm.memory_mib(at(algorithm.last_height)), 20'544U);

    EXPECT_EQ(algorithm.height_at(1'798'243'200) / stage_length, 313U);  // 26 December 2026
    EXPECT_EQ(algorithm.height_at(0), 161'619'968U);
    EXPECT_EQ(algorithm.height_at(int64_t{1} << 40), algorithm.last_height);
}

TEST(OctopusReference, SkipsAConstantThatGivesADoubleRoot) {
    const std::vector<uint32_t> points = points_of(octopus_double_root);
    EXPECT_THAT(std::vector(points.begin(), points.begin() + 3), ElementsAre(20'120, 942'590, 586'269));
}

TEST(OctopusReference, MayHaveEqualPoints) {
    const std::vector<uint32_t> points = points_of(octopus_equal_points);
    EXPECT_LT(std::set(points.begin(), points.begin() + 32).size(), 32U);
}

TEST(OctopusTargets, AreOneLessThanTheirBoundaries) {
    std::mt19937_64 random(2);
    for (int trial = 0; trial < 200; ++trial) {
        const uint64_t boundary = (random() | 1) << trial % 64;
        EXPECT_EQ(algo::find("octopus").read_target(formatted("{:064x}", boundary)).bytes(),
                  octopus_header({boundary - 1}));
    }
    EXPECT_EQ(algo::target_below(pow::Target(octopus_header({0, 0, 0, 1})))->bytes(),
              octopus_header({UINT64_MAX, UINT64_MAX, UINT64_MAX, 0}));
    EXPECT_THROW(algo::find("octopus").read_target(std::string(64, '0')), std::invalid_argument);
}

class ConfluxStratum : public SessionFixture {
protected:
    ConfluxStratum() : SessionFixture("octopus") { feed(R"({"jsonrpc":"2.0","result":true,"id":1})"); }

    static constexpr const char* header =
        "0x0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

    /// Its boundary is 2^224, with the odd number of digits that the node would write.
    static Json job() {
        return {{"id", 17},
                {"method", "mining.notify"},
                {"params", {header, "164247733", header, "0x1" + std::string(56, '0')}}};
    }

    static Json job_with(const std::string& pointer, const Json& value) {
        Json changed = job();
        changed[Json::json_pointer(pointer)] = value;
        return changed;
    }

    bool submit(const pow::Hash256& hash = {}) {
        const pool::JobPointer& last = jobs_.back();
        return session_->submit({last, pow::Bytes(last->extranonce.free_bytes, 0xee), 0x00c0ffee, hash},
                                now_);
    }

    std::string submitted_nonce() { return submit() ? sent_.back().at("params").at(2) : ""; }
};

TEST_F(ConfluxStratum, LogsInBySubscribingAndNeverAnswersAJob) {
    feed(job().dump());
    EXPECT_EQ(Json(sent_), Json::parse(R"([{"jsonrpc":"2.0","id":1,"method":"mining.subscribe",
                                           "params":["WALLET.rig","hunter2"]}])"));
    ASSERT_EQ(jobs_.size(), 1U);
    EXPECT_EQ(jobs_[0]->height, 164'247'733U);
    EXPECT_NEAR(jobs_[0]->difficulty, 0x1p32, 1);

    const std::string nonce = submitted_nonce();
    EXPECT_THAT(nonce, testing::MatchesRegex("0x[0-9a-f]{4}eeee00c0ffee"));
    EXPECT_EQ(sent_.back(), (Json{{"jsonrpc", "2.0"},
                                  {"id", 2},
                                  {"method", "mining.submit"},
                                  {"params", {"WALLET.rig", header, nonce, header}}}));
}

TEST_F(ConfluxStratum, FailsWhenTheSubscriptionIsRefused) {
    connect();
    feed(R"({"result":false,"id":1})");
    EXPECT_THAT(failure_, HasSubstr("it refused the login"));
}

TEST_F(ConfluxStratum, SubmitsOnlyWhatIsStrictlyBelowTheBoundary) {
    feed(job().dump());
    EXPECT_FALSE(submit(octopus_header({0, 0, 0, uint64_t{1} << 32})));
    EXPECT_TRUE(submit(octopus_header({UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT32_MAX})));
}

TEST_F(ConfluxStratum, ReadsVerdictsInListsAndBare) {
    feed(job().dump());
    std::vector<std::string> reasons;
    for (const char* result : {"[true]", "true", R"([false,"Incorrect Nonce!"])", "[false]", "false"}) {
        ASSERT_TRUE(submit());
        feed(Json{{"id", sent_.back().at("id")}, {"result", Json::parse(result)}}.dump());
        reasons.push_back(verdicts_.back().accepted ? "accepted" : verdicts_.back().reason);
    }
    EXPECT_THAT(reasons, ElementsAre("accepted", "accepted", HasSubstr("Incorrect Nonce!"),
                                     HasSubstr("no reason"), HasSubstr("no reason")));
}

TEST_F(ConfluxStratum, KeepsEarlierJobsAlive) {
    feed(job().dump());
    feed(job_with("/params/0", "next").dump());
    ASSERT_EQ(jobs_.size(), 2U);
    EXPECT_TRUE(session_->submit({jobs_[0], pow::Bytes(2)}, now_));
}

TEST_F(ConfluxStratum, StartsItsNoncesWithNicehashsPrefix) {
    feed(job_with("/xn", "5a").dump());
    EXPECT_EQ(submitted_nonce(), "0x5aeeeeee00c0ffee");
    feed(job_with("/xn:", "01AB").dump());
    EXPECT_EQ(submitted_nonce(), "0x01abeeee00c0ffee");
    feed(job_with("/xn", "").dump());
    EXPECT_EQ(submitted_nonce(), "0x01abeeee00c0ffee");
}

TEST_F(ConfluxStratum, NamesWhatIsWrongWithAJobAndTakesTheNext) {
    const std::vector<std::tuple<std::string, Json, std::string>> faults = {
        {"/params/0", 7, "a bad id"},
        {"/params/1", "-1", "height is no whole number"},
        {"/params/1", header, "height is no whole number"},
        {"/params/1", "536870912", "a dataset of more than 20 GiB"},
        {"/params/1", "4294967297", "a dataset of more than 20 GiB"},
        {"/params/2", "0x0123", "header hash is not 32 bytes"},
        {"/params/3", "0x0", "target is zero"},
        {"/params/3", "0x1" + std::string(64, '0'), "not hex of up to 32 bytes"},
        {"/params", nullptr, "a bad id"},
        {"/xn", "0102030405", "xn is not hex of up to 4 bytes"},
        {"/xn", 1, "xn is not hex of up to 4 bytes"}};
    for (const auto& [pointer, value, complaint] : faults) {
        SCOPED_TRACE(pointer + " " + value.dump());
        connect();
        notices_.clear();
        feed(R"({"result":true,"id":1})");
        feed(job_with(pointer, value).dump());
        EXPECT_THAT(notices_, ElementsAre(HasSubstr(complaint)));
        EXPECT_TRUE(jobs_.empty());
        feed(job_with("/params/1", 536'870'911).dump());
        EXPECT_EQ(jobs_.size(), 1U);
    }
}

}  // namespace
}  // namespace adit::test::octopus
