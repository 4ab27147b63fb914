// XelisHash's reference, the arithmetic of its kernel, and its dialect.
#include "algo/xelis/algorithm.hpp"
#include "support/xelis_operands.hpp"
#include "unit/session_fixture.hpp"

namespace adit::test::xelis {
namespace {

namespace tuned = kernels::xelis;
using algo::xelis::integer_root;
using testing::ElementsAre;
using testing::HasSubstr;

std::string hash_of(const std::string& input) {
    return algo::find("xelishash3").hash_text({.data = bytes(input)});
}

TEST(Xelis, HashesZerosAndARealBlock) {
    EXPECT_EQ(hash_of(std::string(224, '0')),
              "69ac67285efd5ca22afc05c4ecee5bda169de4e9ef08fa39d4a6798494cd67a3");
    const algo::KnownAnswer known = algo::find("xelishash3").known_answer();
    const std::string hash = hash_of(pow::to_hex(known.position.input));
    EXPECT_EQ(hash, "00000024e19b0c62b8eb1b36793765c67c574b71567e2d4fe7de4956a57b2798");
    EXPECT_TRUE(known.target.is_met_by(pow::reversed(hash256(hash))));
    EXPECT_NEAR(known.target.expected_hashes(), 81'673'695, 1);
}

TEST(Xelis, GivesTheVectors) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const char* kind : {"hash", "real"}) {
        for (const Json& record : records("xelishash3", kind))
            EXPECT_EQ(hash_of(record.at("input")), record.at("hash"));
    }
}

TEST(Xelis, HasARootThatIsTooHighAtTheTop) {
    constexpr uint64_t last = UINT32_MAX;
    const std::pair<uint64_t, uint64_t> roots[] = {{0, 0},
                                                   {1, 1},
                                                   {3, 1},
                                                   {4, 2},
                                                   {last * last - 1, last - 1},
                                                   {last * last, last + 1},
                                                   {UINT64_MAX - 1024, last + 1},
                                                   {UINT64_MAX - 1023, last + 2},
                                                   {UINT64_MAX, last + 2}};
    for (const auto& [square, root] : roots) {
        EXPECT_EQ(integer_root(square), root) << square;
        EXPECT_EQ(tuned::root(square), root) << square;
    }
}

TEST(Xelis, KernelsRootsAndPowersAreExact) {
    std::mt19937_64 random(1);
    for (uint64_t small = 0; small < 20'000; ++small) ASSERT_EQ(tuned::root(small), integer_root(small));
    for (int trial = 0; trial < 100'000; ++trial) {
        const uint64_t x = edgy_word(random);
        ASSERT_EQ(tuned::root(x), integer_root(x)) << x;
    }
    for (int trial = 0; trial < 1000; ++trial) {
        const Operands x = edgy_operands(random);
        ASSERT_EQ(tuned::power_modulo(x.a, x.b, x.c), algo::xelis::modular_power(x.a, x.b, x.c)) << trial;
    }
}

TEST(Xelis, KernelsDivisionIsExactAroundEveryMultiple) {
    std::mt19937_64 random(2);
    const auto any = [&] { return tuned::wide(edgy_word(random), edgy_word(random)) >> random() % 3 * 32; };
    for (int trial = 0; trial < 50'000; ++trial) {
        const tuned::Wide divisor = std::max<tuned::Wide>(any(), 1);
        const tuned::Wide dividend = trial % 2 == 0 ? any() : any() / divisor * divisor + random() % 3 - 1;
        const tuned::Division division = tuned::divide(dividend, divisor);
        ASSERT_EQ(division.quotient, static_cast<uint64_t>(dividend / divisor)) << trial;
        ASSERT_TRUE(division.remainder == dividend % divisor) << trial;
    }
}

TEST(Xelis, KernelsOperationsAreExact) {
    std::mt19937_64 random(3);
    std::array<int, 16> taken{};
    for (int trial = 0; trial < 200'000; ++trial) {
        const Operands x = edgy_operands(random);
        ASSERT_EQ(tuned::operate(x), expected_value(x)) << trial;
        ++taken.at(std::rotl(x.result, static_cast<int>(x.c % 64)) % 16);
    }
    EXPECT_GT(std::ranges::min(taken), 2000);
}

class XelisStratum : public SessionFixture {
protected:
    XelisStratum() : SessionFixture("xelishash3") {}

    static std::string repeated(char digit) { return std::string(64, digit); }

    void answer(int id, const Json& result) { feed(Json{{"id", id}, {"result", result}}.dump()); }

    void log_in() {
        answer(1, {"session", repeated('e'), 32, repeated('b')});
        answer(2, true);
        call("mining.set_difficulty", "[1048576]");
    }

    void notify(const Json& parameters) { call("mining.notify", parameters.dump()); }
    std::string newest_input() const { return pow::to_hex(jobs_.back()->input(bytes("01020304"))); }

    const Json job_ = {"j", "1a1f59e37ea", repeated('a'), "xel/v3", true};
    const std::string start_of_input_ = repeated('a') + "000001a1f59e37ea" + "0102030400000000";
};

TEST_F(XelisStratum, LogsInMinesAndSubmits) {
    log_in();
    EXPECT_EQ(sent_.at(0).at("params").at(1), Json::array({"xel/v3"}));
    EXPECT_EQ(sent_.at(1).at("params"), Json::array({"WALLET", "rig", "hunter2"}));
    notify(job_);
    ASSERT_EQ(jobs_.size(), 1);
    EXPECT_EQ(newest_input(), start_of_input_ + repeated('e') + repeated('b'));
    EXPECT_NEAR(jobs_[0]->target.expected_hashes(), 0x1p20, 0.01);
    EXPECT_TRUE(jobs_[0]->clean);

    ASSERT_TRUE(session_->submit({.job = jobs_[0], .extranonce2 = bytes("01020304"), .nonce = 0xabc}, now_));
    EXPECT_EQ(sent_.back().at("params"), Json::array({"rig", "j", "0102030400000abc"}));
    feed(Json{{"id", sent_.back().at("id")}, {"error", {{"code", 21}, {"message", "stale"}}}}.dump());
    EXPECT_THAT(verdicts_.at(0).reason, HasSubstr("stale"));
}

TEST_F(XelisStratum, NamesARigThatHasNoName) {
    settings_.user = "xel:wallet";
    connect();
    log_in();
    EXPECT_EQ(sent_.at(1).at("params"), Json::array({"xel:wallet", "default", "hunter2"}));
}

TEST_F(XelisStratum, HoldsAJobUntilItHasADifficulty) {
    answer(1, {"session", repeated('e'), 32, repeated('b')});
    answer(2, true);
    notify(job_);
    call("mining.set_difficulty", "[0]");
    EXPECT_TRUE(jobs_.empty());
    EXPECT_THAT(notices_.at(0), HasSubstr("before any difficulty"));
    call("mining.set_difficulty", "[500]");
    EXPECT_EQ(jobs_.at(0)->difficulty, 500);
}

TEST_F(XelisStratum, TakesANewExtranonceWithOrWithoutAKeyAndNoPartOfABadOne) {
    log_in();
    const auto end_of_input_after = [&](const Json& parameters) {
        call("mining.set_extranonce", parameters.dump());
        notify(job_);
        return newest_input().substr(start_of_input_.size());
    };
    EXPECT_EQ(end_of_input_after({"c0ffee", 3}), "c0ffee" + std::string(58, '0') + repeated('b'));
    const std::string good = repeated('1') + repeated('2');
    EXPECT_EQ(end_of_input_after({repeated('1'), 32, repeated('2')}), good);
    EXPECT_EQ(end_of_input_after({repeated('3') + "33", 33, repeated('4')}), good);
    EXPECT_EQ(end_of_input_after({repeated('3'), 32, "44"}), good);
    EXPECT_EQ(end_of_input_after({repeated('1'), 32}), good);
    EXPECT_THAT(notices_, ElementsAre(HasSubstr("bad extranonce"), HasSubstr("public key")));
}

TEST_F(XelisStratum, RefusesASubscriptionWithoutAKey) {
    answer(1, {"session", "c0ffee01", 4});
    EXPECT_THAT(failure_, HasSubstr("no public key"));
}

TEST_F(XelisStratum, NamesTheFaultOfABadJobAndMinesTheNext) {
    const std::tuple<size_t, Json, const char*> faults[] = {{0, 7, "bad id"},
                                                            {1, "1" + std::string(16, '0'), "time"},
                                                            {1, 1234, "time"},
                                                            {2, "abcd", "work hash"},
                                                            {3, "xel/v2", "not xel/v3"},
                                                            {3, "xel/1", "not xel/v3"},
                                                            {3, nullptr, "not xel/v3"},
                                                            {4, "maybe", "clean flag"}};
    for (const auto& [place, value, complaint] : faults) {
        connect();
        notices_.clear();
        log_in();
        Json job = job_;
        job[place] = value;
        notify(job);
        EXPECT_THAT(notices_, ElementsAre(HasSubstr(complaint)));
        EXPECT_TRUE(jobs_.empty());
        job = job_;
        job[3] = "xel/2";
        notify(job);
        EXPECT_EQ(jobs_.size(), 1);
    }
}

TEST_F(XelisStratum, AnswersPingsShowsMessagesAndReportsItsRate) {
    log_in();
    notify(job_);
    feed(R"({"id":77,"method":"mining.ping"})");
    EXPECT_EQ(sent_.back(), (Json{{"id", 77}, {"method", "mining.pong"}}));
    call("mining.print", R"([1,"hello hunter2"])");
    EXPECT_THAT(notices_, ElementsAre("\"hello ***\""));
    wait(std::chrono::seconds(60));
    EXPECT_EQ(sent_.back().at("method"), "mining.hashrate");
    EXPECT_EQ(sent_.back().at("params"), Json::array({4095}));
}

}  // namespace
}  // namespace adit::test::xelis
