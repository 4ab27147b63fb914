// What holds for every dialect, and the choice between them.
#include "platform/format.hpp"
#include "pool/quirks.hpp"
#include "unit/session_fixture.hpp"

namespace adit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class EveryDialect : public SessionFixture {
protected:
    EveryDialect() : SessionFixture("sha256d") {}

    /// With a new session for each.
    void for_each_dialect(const std::function<void()>& check) {
        for (const algo::Algorithm* algorithm : algo::all()) {
            settings_.algorithm = algorithm;
            for (const pool::DialectEntry& dialect : algorithm->dialects()) {
                SCOPED_TRACE(std::string(algorithm->name) + " " + std::string(dialect.name));
                connect(&dialect);
                check();
            }
        }
    }
};

TEST_F(EveryDialect, ShowsARefusalUnderAnyId) {
    for (const std::string id : {"1", "\"1\"", "999", "0", "null", "\"x\""}) {
        for_each_dialect([&] {
            feed(R"({"id":)" + id + R"(,"result":null,"error":"Closed for hunter2"})");
            EXPECT_THAT(failure_, HasSubstr("\"Closed for ***\"")) << id;
            EXPECT_EQ(session_->response(), pool::Response::other);
        });
    }
}

TEST_F(EveryDialect, KnowsAnUnknownMethodFromOtherRefusals) {
    for (const std::string error : {R"({"code":-32601})", R"({"code":-3,"message":"Method not found"})",
                                    R"([20,"Unsupported method",null])"}) {
        for_each_dialect([&] {
            feed(R"({"id":1,"error":)" + error + "}");
            EXPECT_EQ(session_->response(), pool::Response::unknown_method);
            EXPECT_THAT(failure_, testing::Not(HasSubstr("password")));
        });
    }
}

TEST_F(EveryDialect, QuotesWhatIsNoJsonWhenTheLoginTimesOut) {
    for (const char* answer : {"SSH-2.0-OpenSSH\r\nmore\r\n", "SSH-2.0-OpenSSH"}) {
        for_each_dialect([&] {
            session_->received(answer, now_);
            wait(timeouts_.login);
            EXPECT_EQ(failure_, "no answer to the login within 20 s, after it said \"SSH-2.0-OpenSSH\"");
            EXPECT_EQ(session_->response(), pool::Response::none);
        });
    }
}

/// Its job comes in the answer to its login, and its messages are not JSON-RPC.
class MadeUpDialect final : public pool::Dialect {
public:
    using Dialect::Dialect;

    struct Job final : pool::Job {
        pow::Bytes input(pow::ByteView /*extranonce2*/) const override { return {}; }
    };

    void open(const std::string& /*resume_id*/) override { session_.send({{"kind", "hello"}}); }
    Json submit(const pool::Share& share) const override { return {{"found", share.nonce}}; }
    std::optional<Json> keep_alive() const override { return Json{{"kind", "here"}}; }

    void read(const Json& message) override {
        if (message.contains("took"))
            return session_.got_reply({.id = message["took"].get<uint64_t>(), .success = true});
        if (message.contains("wait")) return session_.withdraw_jobs();
        if (!std::exchange(is_logged_in_, true)) session_.logged_in();
        session_.got_job(std::make_unique<Job>(), pow::Target::easiest());
    }

private:
    bool is_logged_in_ = false;
};

TEST_F(EveryDialect, MayHaveAHandshakeRepliesAndKeepAlivesOfItsOwn) {
    constexpr auto entry = pool::DialectEntry::of<MadeUpDialect>("made-up");
    connect(&entry);
    feed(R"({"kind":"welcome"})");
    wait(std::chrono::seconds(50));
    ASSERT_TRUE(session_->submit({.job = jobs_.at(0), .nonce = 7}, now_));
    feed(R"({"took":1})");
    wait(std::chrono::seconds(59));
    EXPECT_EQ(sent_.size(), 2);
    wait(std::chrono::seconds(1));
    EXPECT_EQ(Json(sent_), Json::parse(R"([{"kind":"hello"},{"id":1,"found":7},{"id":2,"kind":"here"}])"));
    EXPECT_TRUE(verdicts_.at(0).accepted);
}

TEST_F(EveryDialect, MayWithdrawItsJobsForAsLongAsALoginMayTake) {
    constexpr auto entry = pool::DialectEntry::of<MadeUpDialect>("made-up");
    connect(&entry);
    feed(R"({"kind":"work"})");
    wait(std::chrono::minutes(5));
    feed(R"({"wait":true})");
    wait(timeouts_.login - std::chrono::seconds(1));
    feed(R"({"kind":"work"})");
    ASSERT_THAT(jobs_, ElementsAre(testing::NotNull(), nullptr, testing::NotNull()));
    EXPECT_FALSE(session_->submit({.job = jobs_[0]}, now_));
    EXPECT_TRUE(session_->submit({.job = jobs_[2]}, now_));

    // Saying it again gains no time.
    for (int half = 0; half < 2; ++half) {
        EXPECT_EQ(failure_, "");
        feed(R"({"wait":true})");
        wait(timeouts_.login / 2);
    }
    EXPECT_EQ(jobs_.size(), 4);
    EXPECT_EQ(failure_, "no job within 20 s, after it told its miners to wait");
}

TEST(Quirks, ReadABigEndianNumberHoweverItIsPadded) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 500; ++trial) {
        const auto number = static_cast<uint32_t>(random() >> random() % 32);
        std::string digits = trial % 2 == 0 ? formatted("{:x}", number) : formatted("{:X}", number);
        digits.insert(0, random() % 12, '0');
        EXPECT_EQ(pool::quirks::big_endian_word<uint32_t>((trial % 3 == 0 ? "0x" : "") + digits), number);
    }
    for (const Json& bad : {Json(""), Json("0x"), Json("100000000"), Json("-1"), Json(" 1"), Json(1), Json()})
        EXPECT_FALSE(pool::quirks::big_endian_word<uint32_t>(bad)) << bad;
}

TEST(Quirks, ReadACleanFlagInEachSpellingAndNothingElse) {
    for (const Json& yes : {Json(true), Json(1), Json("true")})
        EXPECT_EQ(pool::quirks::clean_flag(yes), true);
    for (const Json& no : {Json(false), Json(0), Json("false"), Json()})
        EXPECT_EQ(pool::quirks::clean_flag(no), false);
    for (const Json& bad : {Json(2), Json("0x1"), Json::array()})
        EXPECT_EQ(pool::quirks::clean_flag(bad), std::nullopt);
}

TEST(Quirks, NeverPadAHash) {
    EXPECT_TRUE(pool::quirks::hash("0X" + std::string(64, 'A')));
    for (const size_t digits : {0, 62, 63, 66}) EXPECT_FALSE(pool::quirks::hash(std::string(digits, '0')));
}

TEST(Quirks, LoseNothingOfALogin) {
    const auto parts = [](const std::string& user) {
        const auto [account, worker] = pool::quirks::split_login(user);
        return account + "|" + worker;
    };
    EXPECT_EQ(parts("WALLET"), "WALLET|");
    EXPECT_EQ(parts("WALLET.garage-rig-01.b"), "WALLET|garage-rig-01.b");
    EXPECT_EQ(parts("WALLET/rig1/me@example.org"), "WALLET/rig1/me@example.org|");
    EXPECT_EQ(parts("me@example.org"), "me@example.org|");
}

class DialectChoice : public testing::Test {
protected:
    using Responses = std::map<std::string_view, pool::Response>;

    /// The dialects that it tries. One with no response gives a job.
    std::vector<std::string_view> round(const Responses& responses) {
        std::vector<std::string_view> tried;
        for (const pool::DialectEntry* dialect = &chooser_.start_round(now_); dialect != nullptr;) {
            tried.push_back(dialect->name);
            if (!responses.contains(dialect->name)) {
                chooser_.got_job();
                break;
            }
            dialect = chooser_.failed(responses.at(dialect->name), now_);
        }
        now_ += std::chrono::minutes(1);
        return tried;
    }

    static constexpr std::string_view stratum = "ethereum_stratum";
    static constexpr std::string_view proxy = "eth_proxy";
    static constexpr pool::Response unknown = pool::Response::unknown_method;

    pool::Settings settings_{.endpoint = {"pool.example", 8008}, .algorithm = &algo::find("etchash")};
    pool::DialectMemory memory_;
    pool::DialectChooser chooser_{settings_, memory_};
    Instant now_;
};

TEST_F(DialectChoice, CostsAPoolThatRefusesTheLoginOneUnknownMethodADay) {
    int unknown_methods = 0;
    for (int minute = 0; minute < 47 * 60; ++minute)
        unknown_methods += static_cast<int>(
            std::ranges::count(round({{stratum, unknown}, {proxy, pool::Response::other}}), stratum));
    EXPECT_EQ(unknown_methods, 2);
}

TEST_F(DialectChoice, FollowsAPoolThatChangesItsServer) {
    EXPECT_THAT(round({{stratum, unknown}}), ElementsAre(stratum, proxy));
    EXPECT_THAT(round({{stratum, unknown}}), ElementsAre(proxy));
    EXPECT_THAT(round({{proxy, unknown}}), ElementsAre(proxy));
    EXPECT_THAT(round({{proxy, unknown}}), ElementsAre(stratum));
    for (int silent = 0; silent < pool::DialectChooser::max_silent_rounds; ++silent)
        EXPECT_THAT(round({{stratum, pool::Response::none}}), ElementsAre(stratum));
    EXPECT_THAT(round({{stratum, pool::Response::none}}), ElementsAre(stratum, proxy));
    EXPECT_THAT(round({}), ElementsAre(proxy));
}

TEST_F(DialectChoice, KeepsPoolsApartAndObeysTheConfig) {
    round({{stratum, unknown}});
    settings_.endpoint.port = 8009;
    EXPECT_THAT(round({}), ElementsAre(stratum));
    settings_.dialect = proxy;
    for (int again = 0; again < 10; ++again) EXPECT_THAT(round({{proxy, unknown}}), ElementsAre(proxy));
}

}  // namespace
}  // namespace adit::test
