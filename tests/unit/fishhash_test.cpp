// The dialects of Iron Fish and Karlsen, and what both algorithms make of their inputs.
#include "algo/fishhash/reference/fishhash.hpp"

#include "dag/setup.hpp"
#include "platform/format.hpp"
#include "unit/session_fixture.hpp"

namespace adit::test::fish {
namespace {

using algo::fishhash::karlsen_header;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(FishHash, BothCoinsHaveOneDatasetAndOneLightCache) {
    const algo::Algorithm& iron_fish = algo::find("fishhash");
    const algo::Algorithm& karlsen = algo::find("karlsenhashv2");
    EXPECT_EQ(iron_fish.needs({}).dataset, karlsen.needs({}).dataset);
    EXPECT_EQ(iron_fish.resources({}, {}).at(0).now.id, karlsen.resources({}, {}).at(0).now.id);
    EXPECT_EQ(iron_fish.memory_mib({}), 4680);
}

TEST(FishHash, AVerifierHashesTheHeaderWithTheNonceThatAScanPrints) {
    std::mt19937 random(4);
    const pow::Bytes light_cache = random_bytes(random, 13 * algo::dag::row_bytes);
    const algo::dag::Dataset dataset(light_cache, 101, 1);
    const auto prove = [&](std::string_view name, const algo::Arguments& arguments, uint64_t nonce) {
        const algo::Algorithm& algorithm = algo::find(name);
        const pow::Bytes input =
            algorithm.read_position(arguments, nonce ^ static_cast<uint32_t>(random())).input;
        const auto lower = static_cast<uint32_t>(nonce);
        EXPECT_EQ(algorithm.nonce_text({input, lower}), std::to_string(nonce));
        kernels::Setup setup{algorithm.needs(input).constants, {light_cache}};
        setup.constants[kernels::dag::pages_constant] = 101;
        setup.constants[kernels::dag::parents_constant] = 1;
        return algorithm.verifier(setup)->hash(input, {lower}).hash;
    };
    for (int trial = 0; trial < 5; ++trial) {
        const auto nonce = pow::load_le<uint64_t>(random_bytes(random, 8).data());
        pow::Bytes header = random_bytes(random, 180);
        const pow::Hash256 proved = prove("fishhash", {.data = header}, nonce);
        pow::store_be(&header[172], nonce);
        EXPECT_EQ(pow::reversed(proved), algo::fishhash::fish_hash(dataset, header));

        pow::Hash256 hash{};
        pow::fill_randomly(hash, random);
        EXPECT_EQ(
            prove("karlsenhashv2", {.data = {hash.begin(), hash.end()}, .flags = {{"--time", "77"}}}, nonce),
            algo::fishhash::karlsen_hash(dataset, karlsen_header(hash, 77, nonce)).hash);
    }
}

TEST(FishHash, NamesWhatIsWrongWithACommandLine) {
    const auto error = [](std::string_view name, const algo::Arguments& arguments,
                          std::optional<uint64_t> start) {
        try {
            algo::find(name).read_position(arguments, start);
        } catch (const std::invalid_argument& thrown) {
            return std::string(thrown.what());
        }
        return std::string();
    };
    const pow::Bytes hash(32);
    EXPECT_EQ(error("fishhash", {hash}, 0), "fishhash scans a header of 180 bytes, and this has 32");
    EXPECT_THAT(error("karlsenhashv2", {pow::Bytes(80)}, 0), HasSubstr("32 bytes, and this has 80"));
    EXPECT_EQ(error("karlsenhashv2", {hash}, 0), "--time: karlsenhashv2 needs the block's time");
    EXPECT_EQ(error("karlsenhashv2", {hash, 0, {{"--time", "1"}}}, {}), "--nonce: karlsenhashv2 needs it");
    EXPECT_EQ(error("karlsenhashv2", {hash, 0, {{"--time", "1"}, {"--nonce", "1"}}}, 0),
              "--nonce: a scan begins at --start");
}

class IronFishStratum : public SessionFixture {
protected:
    IronFishStratum() : SessionFixture("fishhash") {}

    void say(const std::string& method, const Json& body) {
        feed(Json{{"id", ++messages_}, {"method", method}, {"body", body}}.dump());
    }
    void notify(uint64_t id) { say("mining.notify", {{"miningRequestId", id}, {"header", header_}}); }
    void set_target() { say("mining.set_target", {{"target", "0000" + std::string(60, 'f')}}); }
    void log_in() {
        say("mining.subscribed", {{"clientId", 10}, {"xn", "000a"}});
        set_target();
    }
    bool submit(size_t job) {
        return session_->submit({.job = jobs_.at(job), .extranonce2 = {0xb1, 0xb2}, .nonce = 0xc3}, now_);
    }

    const std::string header_ = std::string(360, 'e');
    uint64_t messages_ = 0;
};

TEST_F(IronFishStratum, FollowsAShareFromTheJobToTheVerdict) {
    EXPECT_EQ(sent_.at(0).at("method"), "mining.subscribe");
    Json body = sent_[0].at("body");
    EXPECT_EQ(body.erase("agent"), 1);
    EXPECT_EQ(body, Json::parse(R"({"version":3,"publicAddress":"WALLET","name":"rig"})"));
    log_in();
    notify(41);
    EXPECT_EQ(pow::to_hex(jobs_.at(0)->input(bytes("b1b2"))), header_.substr(16) + "000ab1b200000000");
    EXPECT_NEAR(jobs_[0]->difficulty, 65536, 0.01);

    ASSERT_TRUE(submit(0) && submit(0) && submit(0));
    EXPECT_EQ(sent_.at(1), Json::parse(R"({"id":2,"method":"mining.submit",
        "body":{"miningRequestId":41,"randomness":"000ab1b2000000c3"}})"));
    // The pool's own ids are those of other shares.
    messages_ = 1;
    say("mining.submitted", {{"id", 4}, {"result", false}, {"message", "low difficulty"}});
    feed(R"({"id":2,"error":{"id":3,"message":"busy"}})");
    say("mining.submitted", {{"id", 2}, {"result", true}});
    ASSERT_EQ(verdicts_.size(), 3);
    EXPECT_EQ(verdicts_[0].reason + verdicts_[1].reason, R"("low difficulty""busy")");
    EXPECT_TRUE(verdicts_[2].accepted && !verdicts_[0].accepted && !verdicts_[1].accepted);
}

TEST_F(IronFishStratum, SendsSharesOnlyForTheNewestJobAndNoneWhileItWaits) {
    log_in();
    notify(1);
    notify(2);
    EXPECT_FALSE(submit(0));
    EXPECT_TRUE(submit(1));
    feed(R"({"id":9,"method":"mining.wait_for_work"})");
    EXPECT_EQ(jobs_.at(2), nullptr);
    EXPECT_FALSE(submit(1));
    notify(3);
    EXPECT_TRUE(submit(3));
}

TEST_F(IronFishStratum, HoldsAJobUntilItHasTheExtranonceAndATarget) {
    notify(1);
    say("mining.subscribed", {{"xn", "0102"}});
    EXPECT_THAT(jobs_, testing::IsEmpty());
    set_target();
    EXPECT_EQ(jobs_.at(0)->extranonce.prefix, bytes("0102"));
    say("mining.subscribed", {{"xn", "0102"}});
    EXPECT_TRUE(submit(0));
}

TEST_F(IronFishStratum, NamesBadMessagesAnswersNoneAndMinesTheNextJob) {
    log_in();
    say("mining.notify", {{"miningRequestId", -1}, {"header", header_}});
    say("mining.notify", {{"miningRequestId", 1}, {"header", header_ + "00"}});
    say("mining.set_target", {{"target", 5}});
    say("mining.submitted", {{"result", true}});
    say("mining.ping", nullptr);
    EXPECT_THAT(notices_, ElementsAre(HasSubstr("bad id"), HasSubstr("not 180 bytes"), HasSubstr("a target"),
                                      HasSubstr("names no share"), HasSubstr("does not have")));
    notify(2);
    EXPECT_EQ(jobs_.size(), 1);
    EXPECT_EQ(sent_.size(), 1);
}

TEST_F(IronFishStratum, SaysWhyThePoolWillNotHaveIt) {
    feed(R"({"id":7,"error":{"id":1,"message":"Invalid public address"}})");
    EXPECT_THAT(failure_, HasSubstr(R"(it refused the login: "Invalid public address")"));
    connect();
    say("mining.disconnect", {{"reason", "unknown"}, {"bannedUntil", 1}, {"message", "no hunter2"}});
    EXPECT_EQ(failure_, R"(it banned this rig: "no ***")");
    connect();
    say("mining.disconnect", nullptr);
    EXPECT_EQ(failure_, "it ended the connection");
    connect();
    say("mining.subscribed", {{"xn", "0102030405"}});
    EXPECT_EQ(failure_, "it gave no extranonce (xn) of up to 4 bytes");
}

class KarlsenStratum : public SessionFixture {
protected:
    KarlsenStratum() : SessionFixture("karlsenhashv2") {
        feed(R"({"id":1,"result":[true,"EthereumStratum/1.0.0"],"error":null})");
        feed(R"({"id":2,"result":true,"error":null})");
    }

    void notify() { feed(R"({"id":2,"jsonrpc":"2.0","method":"mining.notify","params":["2",[1,2,3,4],5]})"); }
};

TEST_F(KarlsenStratum, FollowsAShareFromTheJobToTheVerdict) {
    call("set_extranonce", R"(["00a7"])");
    call("mining.set_difficulty", "[4]");
    const size_t sent = sent_.size();
    notify();
    notify();
    EXPECT_EQ(sent_.size(), sent);
    EXPECT_NEAR(jobs_.at(0)->target.expected_hashes(), 0x1p34, 1);
    EXPECT_EQ(pow::to_hex(jobs_[0]->input(bytes("b1b2"))).substr(144), "00000000b2b1a700");

    ASSERT_TRUE(session_->submit({.job = jobs_[0], .extranonce2 = {0xb1, 0xb2}, .nonce = 0xc3}, now_));
    EXPECT_EQ(sent_.back().at("params"), Json::parse(R"(["WALLET.rig","2","00a7b1b2000000c3"])"));
    feed(Json{{"id", sent_.back().at("id")}, {"result", true}}.dump());
    EXPECT_TRUE(verdicts_.at(0).accepted);
}

TEST_F(KarlsenStratum, KeepsEveryBitOfAJobInBothForms) {
    call("mining.set_extranonce", R"(["00"])");
    std::mt19937_64 random(5);
    for (int trial = 0; trial < 50; ++trial) {
        const std::array<uint64_t, 5> words = {random(), UINT64_MAX - trial, (uint64_t{1} << 63) + trial,
                                               random() >> trial, random()};
        pow::Bytes header(80);
        for (size_t i = 0; i < words.size(); ++i) pow::store_le(&header[8 * i], words[i]);
        call("mining.notify",
             formatted(R"(["1",[{},{},{},{}],{}])", words[0], words[1], words[2], words[3], words[4]));
        EXPECT_EQ(jobs_.at(2 * trial)->first_input(), header);
        call("mining.notify", formatted(R"(["2","{}"])", pow::to_hex(header).substr(0, 80)));
        EXPECT_EQ(jobs_.at(2 * trial + 1)->first_input(), header);
    }
}

TEST_F(KarlsenStratum, ChoosesAnExtranonceWhereThePoolGivesNoneAndFillsUpAnOddOne) {
    notify();
    EXPECT_EQ(jobs_.at(0)->extranonce.prefix.size(), 2);
    call("set_extranonce", R"(["abc"])");
    notify();
    EXPECT_EQ(jobs_.at(1)->extranonce, (pool::Extranonce{bytes("abc0"), 2}));
}

TEST_F(KarlsenStratum, NamesBadJobsAndMinesTheNext) {
    for (const char* bad :
         {R"(["1",[1,2,3],5])", R"(["1",[1,2,3,18446744073709551616],5])", R"(["1",[1,2,3,4.0],5])",
          R"(["1",[1,2,3,-4],5])", R"(["1",{"a":1,"b":2,"c":3,"d":4},5])", R"(["1",[1,2,3,4]])",
          R"(["1","abcd"])", R"([1,[1,2,3,4],5])"})
        call("mining.notify", bad);
    call("set_extranonce", R"(["0102030405"])");
    EXPECT_THAT(notices_,
                ElementsAre(HasSubstr("four whole numbers"), HasSubstr("whose time"), HasSubstr("40 bytes"),
                            HasSubstr("bad id"), HasSubstr("bad extranonce")));
    notify();
    EXPECT_EQ(jobs_.size(), 1);
}

}  // namespace
}  // namespace adit::test::fish
