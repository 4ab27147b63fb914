// The reference of Autolykos 2, and Ergo's stratum.
#include "algo/autolykos/algorithm.hpp"
#include "algo/autolykos/reference/autolykos2.hpp"
#include "demo/dialect.hpp"
#include "session_fixture.hpp"

namespace adit::test::autolykos {
namespace {

using algo::autolykos::entries_at;
using testing::HasSubstr;

const algo::Algorithm& ergo() {
    return algo::find("autolykos2");
}

std::string hash_text(uint32_t height, const std::string& message, const std::string& nonce) {
    return ergo().hash_text({bytes(message), height, {{"--nonce", nonce}}});
}

TEST(Autolykos, TheTableGrowsAtTheChainsHeights) {
    for (const auto& [height, entries] : {std::pair{0U, 1U << 26},
                                          {614'399, 1U << 26},
                                          {614'400, 70'464'240},
                                          {1'945'599, 238'614'390},
                                          {1'945'600, 250'545'015},
                                          {4'198'400, 2'143'944'600},
                                          {UINT32_MAX, 2'143'944'600}})
        EXPECT_EQ(entries_at(height), entries) << height;
}

TEST(Autolykos, HashesAsErgosNodeDoes) {
    EXPECT_EQ(hash_text(614'400, "548c3e602a8f36f8f2738f5f643b02425038044d98543a51cabaa9785e7e864f", "12549"),
              "0002fcb113fe65e5754959872dfdbffea0489bf830beb4961ddc0e9e66a1412a");
    const auto [input, nonce] = ergo().known_answer().position;
    EXPECT_EQ(pow::to_hex(pow::reversed(algo::StandaloneVerifier(ergo(), input)->hash(input, {nonce}).hash)),
              "0000000000001fa822c756eef06389799c10c7c1d06868eb29c75214e0a7aab1");
}

TEST(Autolykos, ReproducesTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const Json& record : records("autolykos2", "size"))
        EXPECT_EQ(entries_at(record.at("height")), record.at("entries"));
    for (const char* kind : {"hash", "real"}) {
        for (const Json& record : records("autolykos2", kind))
            EXPECT_EQ(hash_text(record.at("height"), record.at("input"), record.at("nonce")),
                      record.at("hash"));
    }
}

TEST(Autolykos, AHashMustBeStrictlyBelowTheTarget) {
    const std::string bound = std::string(10, '0') + "1" + std::string(53, '0');
    const pow::Target target = ergo().read_target(bound);
    EXPECT_FALSE(target.is_met_by(pow::reversed(hash256(bound))));
    EXPECT_TRUE(target.is_met_by(pow::reversed(hash256(std::string(11, '0') + std::string(53, 'f')))));
    EXPECT_THROW(ergo().read_target(std::string(64, '0')), std::invalid_argument);
}

TEST(Autolykos, ABenchmarkIsAtTodaysSizeAndBuildsNothingAhead) {
    std::mt19937 random(1);
    const uint32_t height = ergo().height_at(1'798'070'400 + 86'400);
    EXPECT_EQ(ergo().needs(ergo().random_input(random, height)).constants,
              (std::vector<uint32_t>{1'946'320, 250'545'015, 0}));
    EXPECT_EQ(ergo().height_at(INT64_MAX), ergo().last_height);
}

class ErgoStratum : public SessionFixture {
protected:
    static constexpr const char* message = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
    /// 2^248.
    static constexpr const char* bound =
        "452312848583266388373324160190187140051835877600158453279131187530910662656";

    ErgoStratum() : SessionFixture("autolykos2") { log_in("1A2B"); }

    void log_in(const std::string& extranonce) {
        feed(Json{{"id", 1}, {"result", {nullptr, extranonce, 8 - extranonce.size() / 2}}}.dump());
        feed(R"({"id":2,"result":true})");
    }

    /// With one field changed.
    void notify(size_t place = 0, const Json& value = "j") {
        Json parameters = {"j", 1'945'599, message, "", "", 3, bound, "", false};
        parameters[place] = value;
        call("mining.set_difficulty", "[1]");
        call("mining.notify", parameters.dump());
    }

    /// Its hash starts with `top`, and goes on with `rest`.
    bool takes(uint8_t top, uint8_t rest = 0) {
        const pool::JobPointer& job = jobs_.back();
        pool::Share share{
            .job = job, .extranonce2 = pow::Bytes(job->extranonce.free_bytes, 0xee), .nonce = 0x00c0ffee};
        share.hash.fill(rest);
        share.hash.back() = top;
        return session_->submit(share, now_);
    }
};

TEST_F(ErgoStratum, AJobAsksForItsTableAndTheNext) {
    notify();
    ASSERT_EQ(jobs_.size(), 1U);
    EXPECT_EQ(jobs_[0]->height, 1'945'599U);
    EXPECT_DOUBLE_EQ(jobs_[0]->target.expected_hashes(), 256);
    const algo::Needs needs = ergo().needs(jobs_[0]->first_input());
    EXPECT_EQ(needs.constants, (std::vector<uint32_t>{1'945'599, 238'614'390, 250'545'015}));
    EXPECT_EQ(needs.dataset.value().label, "the table of block 1945599");
}

TEST_F(ErgoStratum, SubmitsFiveFieldsWithAnExtranonceOfUpToFourBytes) {
    for (const std::string prefix : {"", "1a2b", "1a2b3c4d"}) {
        connect();
        log_in(prefix);
        notify();
        ASSERT_TRUE(takes(0));
        const Json& fields = sent_.back().at("params");
        const std::string own = std::string(8 - prefix.size(), 'e') + "00c0ffee";
        EXPECT_EQ(fields, (Json{"WALLET.rig", "j", own, fields.at(3), prefix + own}));
        EXPECT_THAT(fields.at(3).get<std::string>(), testing::MatchesRegex("[0-9a-f]{8}"));
    }
    connect();
    log_in("1a2b3c4d5e");
    EXPECT_THAT(failure_, HasSubstr("no usable subscription"));
}

TEST_F(ErgoStratum, GoesByTheJobsTargetAloneAndStaysBelowIt) {
    notify();
    EXPECT_TRUE(takes(0, 0xff));
    EXPECT_FALSE(takes(1));
    call("mining.set_difficulty", "[1e12]");
    EXPECT_TRUE(takes(0, 0xff));
    notify(6, "904625697166532776746648320380374280103671755200316906558262375061821325312");
    EXPECT_TRUE(takes(1));
    EXPECT_EQ(jobs_.back()->first_input(), jobs_.front()->first_input());
}

TEST_F(ErgoStratum, ANewExtranonceHoldsFromTheNextJob) {
    notify();
    call("mining.set_extranonce", R"(["c0de01", 5])");
    notify();
    ASSERT_TRUE(takes(0));
    EXPECT_EQ(sent_.back().at("params").at(4), "c0de01ee00c0ffee");
}

TEST_F(ErgoStratum, ABadJobIsNamedAndTheNextIsMined) {
    const std::string two_to_256 =
        "115792089237316195423570985008687907853269984665640564039457584007913129639936";
    const std::vector<std::tuple<size_t, Json, const char*>> cases = {
        {1, 10'000'000, "height"}, {1, 1ULL << 32, "height"}, {1, -1, "height"},   {1, message, "height"},
        {2, "abcd", "message"},    {2, nullptr, "message"},   {6, "0", "target"},  {6, "", "target"},
        {6, "ff", "target"},       {6, "-5", "target"},       {6, 1e70, "target"}, {6, two_to_256, "target"}};
    for (const auto& [place, value, field] : cases) {
        SCOPED_TRACE(value.dump());
        connect();
        log_in("1a2b");
        notices_.clear();
        notify(place, value);
        EXPECT_THAT(notices_, testing::ElementsAre(HasSubstr(std::string("a job whose ") + field)));
        EXPECT_TRUE(jobs_.empty());
        notify();
        EXPECT_EQ(jobs_.size(), 1U);
    }
}

TEST_F(ErgoStratum, ReadsAnyTargetThatTheDemosPoolWrites) {
    std::mt19937 random(5);
    const auto demo = ergo().demo_dialect();
    for (size_t trial = 0; trial < 64; ++trial) {
        pow::Hash256 number{};
        pow::fill_randomly(std::span(number).first(1 + trial % 32), random);
        number[0] |= 1;
        const auto job = demo->make_job(random, 0);
        job->id = "j";
        job->target = pow::Target(number);
        feed(demo->announce(*job, false).at(0).dump());
        --number[0];
        ASSERT_EQ(jobs_.size(), trial + 1);
        EXPECT_EQ(jobs_.back()->target, pow::Target(number));
    }
}

}  // namespace
}  // namespace adit::test::autolykos
