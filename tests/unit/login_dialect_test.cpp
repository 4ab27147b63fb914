#include "algo/cuckaroo/algorithm.hpp"
#include "algo/quantus/algorithm.hpp"
#include "config/config.hpp"
#include "rig/work/work_source.hpp"
#include "unit/session_fixture.hpp"

namespace adit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Login : public SessionFixture {
protected:
    Login(std::string_view algorithm, Json good_job)
        : SessionFixture(algorithm), good_job_(std::move(good_job)) {}

    Json job(const Json& changes = Json::object()) const {
        Json fields = good_job_;
        fields.merge_patch(changes);
        return fields;
    }

    void log_in(const Json& first_job) {
        connect();
        feed(Json{{"id", 1}, {"result", {{"id", "me"}, {"job", first_job}, {"status", "OK"}}}}.dump());
    }

    /// Of the first nonce of the newest job.
    Json submit(pow::Bytes data) {
        const rig::Task task = rig::WorkSource(0x0201).next(jobs_.back(), 1).value();
        EXPECT_TRUE(session_->submit(
            {jobs_.back(), task.extranonce2, task.work.first_nonce, {}, 0, std::move(data)}, now_));
        return sent_.back().at("params");
    }

    void expect_ignored(const Json& changes, const std::string& complaint) {
        log_in(job());
        notices_.clear();
        call("job", job(changes).dump());
        EXPECT_THAT(notices_, ElementsAre(HasSubstr(complaint))) << changes;
        call("job", job({{"job_id", "next"}}).dump());
        ASSERT_EQ(jobs_.size(), 2U) << changes;
        EXPECT_EQ(jobs_[1]->id, "next");
        EXPECT_EQ(failure_, "");
    }

private:
    Json good_job_;
};

TEST(RigName, IsJoinedToTheUserAsThePoolWantsIt) {
    const auto user = [](const char* algorithm, const std::string& host, const char* given = "wallet") {
        return config::from_flags({.urls = {"stratum+tcp://" + host + ":7049"},
                                   .algorithm = algorithm,
                                   .user = given,
                                   .worker = "rig7"})
            .pools.at(0)
            .user;
    };
    EXPECT_EQ(user("quantus", "qtc.kryptex.network"), "wallet/rig7");
    EXPECT_EQ(user("c29", "XTM-C29-eu.Kryptex.Network"), "wallet/rig7");
    EXPECT_EQ(user("quantus", "notkryptex.network"), "wallet.rig7");
    EXPECT_EQ(user("kawpow", "rvn.kryptex.network"), "wallet.rig7");
    EXPECT_EQ(user("quantus", "qtc.kryptex.network", "wallet+{rig}"), "wallet+rig7");
}

class QuantusLogin : public Login {
protected:
    QuantusLogin()
        : Login("quantus", {{"job_id", "a"},
                            {"mining_hash", std::string(64, '1')},
                            {"extranonce", "c0ffee01"},
                            {"target", "000000003" + std::string(119, 'f')},
                            {"difficulty", 1LL << 34}}) {}
};

TEST_F(QuantusLogin, LogsInAndSubmitsTheWholeNonceAndHash) {
    log_in(job());
    EXPECT_EQ(sent_.at(0), Json::parse(R"({"id":1,"jsonrpc":"2.0","method":"login",
        "params":{"login":"WALLET.rig","pass":"hunter2","agent":"adit/0.2.0"}})"));
    EXPECT_NEAR(jobs_.at(0)->difficulty / 0x1p34, 1, 1e-9);
    const Json share = submit(pow::Bytes(64, 0xee));
    EXPECT_EQ(std::tuple(share.at("id"), share.at("job_id"), share.at("result")),
              std::tuple("me", "a", std::string(128, 'e')));
    EXPECT_THAT(share.at("nonce").get<std::string>(), testing::MatchesRegex("c0ffee01[0-9a-f]{120}"));
}

TEST_F(QuantusLogin, TakesAJobBareOrWrappedAfterALoginWithNone) {
    log_in(nullptr);
    call("job", job().dump());
    for (const bool clean : {false, true}) call("job", Json{{"job", job()}, {"clean_jobs", clean}}.dump());
    ASSERT_EQ(jobs_.size(), 3U);
    EXPECT_EQ(std::pair(jobs_[1]->clean, jobs_[2]->clean), std::pair(false, true));
    EXPECT_THAT(notices_, IsEmpty());
}

TEST_F(QuantusLogin, AMiningHashThatComesAgainDoesNotRestartTheNonce) {
    log_in(job());
    call("job", Json{{"job", job({{"job_id", "b"}})}, {"clean_jobs", true}}.dump());
    rig::WorkSource source(0);
    const worker::Work first = source.next(jobs_.at(0), 1000).value().work;
    const worker::Work second = source.next(jobs_.at(1), 1000).value().work;
    EXPECT_TRUE(first.input != second.input || second.first_nonce >= first.first_nonce + first.count);
}

TEST_F(QuantusLogin, WithoutAnExtranonceTwoRigsStillSearchApart) {
    std::set<std::string> nonces;
    for (int rig = 0; rig < 3; ++rig) {
        log_in(job({{"extranonce", nullptr}}));
        nonces.insert(submit({}).at("nonce"));
    }
    EXPECT_GT(nonces.size(), 1U);
}

TEST_F(QuantusLogin, ReadsEachFormOfVerdict) {
    log_in(job());
    for (const char* reply :
         {R"("result":{"status":"OK"},"error":null)", R"("result":true,"error":"")",
          R"("result":null,"error":{"code":-1,"message":"stale"})", R"("result":"","error":"stale")"}) {
        submit({});
        feed(R"({"id":)" + sent_.back().at("id").dump() + "," + reply + "}");
    }
    ASSERT_EQ(verdicts_.size(), 4U);
    EXPECT_TRUE(verdicts_[0].accepted && verdicts_[1].accepted);
    for (const size_t i : {2, 3}) EXPECT_THAT(verdicts_[i].reason, HasSubstr("stale"));
}

TEST_F(QuantusLogin, SendsAKeepAliveAfterASilentMinute) {
    log_in(job());
    wait(std::chrono::seconds(59));
    EXPECT_EQ(sent_.size(), 1U);
    wait(std::chrono::seconds(1));
    EXPECT_EQ(sent_.back(),
              Json::parse(R"({"id":2,"jsonrpc":"2.0","method":"keepalived","params":{"id":"me"}})"));
    feed(R"({"id":2,"result":{"status":"KEEPALIVED"},"error":null})");
    wait(std::chrono::seconds(45));
    EXPECT_EQ(failure_, "");
    EXPECT_THAT(verdicts_, IsEmpty());
}

TEST_F(QuantusLogin, ARefusedLoginEndsTheSessionWithThePoolsWords) {
    feed(R"({"id":1,"result":null,"error":{"code":-1,"message":"invalid address"}})");
    EXPECT_THAT(failure_, HasSubstr("invalid address"));
}

TEST_F(QuantusLogin, SaysWhatIsWrongWithAJobAndTakesTheNext) {
    for (const Json& hash : {Json(std::string(62, '1')), Json(std::string(63, '1') + "g"), Json(7), Json()})
        expect_ignored({{"mining_hash", hash}}, "mining hash is not 32 bytes of hex");
    for (const std::string& target : {std::string(64, 'f'), std::string(130, 'f'), std::string(128, 'x')})
        expect_ignored({{"target", target}}, "target is not 64 bytes of hex");
    expect_ignored({{"target", std::string(128, '0')}}, "target is zero");
    expect_ignored({{"extranonce", std::string(58, 'a')}}, "extranonce is too long");
    expect_ignored({{"extranonce", "c0ffeg"}}, "extranonce is not hex");
}

class TariLogin : public Login {
protected:
    TariLogin()
        : Login("cuckaroo29", {{"job_id", "a"},
                               {"algo", "cuckaroo"},
                               {"blob", std::string(64, '1')},
                               {"height", 400'000},
                               {"target", "cccccccccccccc0c"}}) {}
};

TEST_F(TariLogin, SubmitsTheNonceAfterTheFirstJobsPrefixAndTheEdgesAsNumbers) {
    for (const std::string prefix : {"c0", "c0de", "c0ffee01", "c0ffee010203"}) {
        log_in(job({{"xn", prefix}}));
        call("job", job({{"job_id", "b"}}).dump());
        const Json share = submit(algo::cuckaroo::solution_of({5, 1 << 28}));
        EXPECT_THAT(share.at("nonce").get<std::string>(),
                    testing::AllOf(testing::StartsWith(prefix), testing::SizeIs(16)));
        EXPECT_EQ(share.at("pow"), (Json{5, 1 << 28}));
    }
}

TEST_F(TariLogin, ALongPrefixLeavesOnlyItsOwnNonces) {
    log_in(job({{"xn", "c0ffee010203"}}));
    rig::WorkSource source(0);
    uint64_t nonces = 0;
    while (const auto task = source.next(jobs_.at(0), 30'000)) {
        EXPECT_EQ(
            std::pair(task->work.first_nonce >> 16, (task->work.first_nonce + task->work.count - 1) >> 16),
            std::pair(0x0203U, uint64_t{0x0203}));
        ASSERT_LE(nonces += task->work.count, 65'536U);
    }
    EXPECT_EQ(nonces, 65'536U);
}

TEST_F(TariLogin, TheTargetIsThatOfAWholeDifficultyAndAShareCosts42GraphsForEach) {
    log_in(job());
    EXPECT_EQ(pow::to_hex(pow::reversed(jobs_.at(0)->target.bytes())), "0c" + std::string(62, 'c'));
    EXPECT_NEAR(jobs_[0]->difficulty, 20, 1e-9);
    EXPECT_NEAR(jobs_[0]->algorithm->work_for(jobs_[0]->target), 42 * 20, 1e-6);
}

TEST_F(TariLogin, OnlyANewHeightVoidsTheJobsBefore) {
    log_in(job());
    call("job", job({{"job_id", "b"}, {"blob", std::string(64, '2')}}).dump());
    call("job", job({{"job_id", "c"}, {"height", 400'001}}).dump());
    EXPECT_EQ(std::pair(jobs_.at(1)->clean, jobs_.at(2)->clean), std::pair(false, true));
}

TEST_F(TariLogin, SaysWhatIsWrongWithAJobAndTakesTheNext) {
    for (const std::string& blob : {std::string(152, '1'), std::string(63, '1') + "g"})
        expect_ignored({{"blob", blob}}, "blob is not 32 bytes of hex");
    for (const char* target : {"b88d0600", "cccccccccccccc0g", ""})
        expect_ignored({{"target", target}}, "target is not 8 bytes of hex");
    expect_ignored({{"target", std::string(16, '0')}}, "target is zero");
    expect_ignored({{"xn", std::string(14, 'a')}}, "extranonce is too long");
    expect_ignored({{"algo", "sha3x"}}, "a job for SHA3x");
}

}  // namespace
}  // namespace adit::test
