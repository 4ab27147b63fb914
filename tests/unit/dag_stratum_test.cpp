// The dialects of KawPow and Etchash.
#include "algo/dag/algorithm.hpp"
#include "session_fixture.hpp"

namespace adit::test {
namespace {

using testing::HasSubstr;

constexpr const char* dag_header = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

std::string seed_after(uint32_t steps) {
    return pow::to_hex(algo::dag::Epoch{0, steps}.seed());
}

/// Its hash starts with `top`, which is the most significant byte.
pool::Share dag_share(const pool::JobPointer& job, uint8_t top = 0) {
    pool::Share share{.job = job,
                      .extranonce2 = pow::Bytes(job->extranonce.free_bytes, 0xee),
                      .nonce = 0x00c0ffee,
                      .data = pow::Bytes(32, 0xab)};
    share.hash.back() = top;
    return share;
}

std::string mix_digits() {
    return "0x" + pow::to_hex(pow::Bytes(32, 0xab));
}

class KawpowStratum : public SessionFixture {
protected:
    KawpowStratum() : SessionFixture("kawpow") {}

    void log_in(const std::string& extranonce = "1a2b") {
        feed(Json{{"id", 1}, {"result", {nullptr, extranonce}}}.dump());
        feed(R"({"id":2,"result":true})");
    }

    static std::string target(const std::string& top) { return top + std::string(62, 'f'); }

    void notify(const std::string& top, const Json& height = 4'685'000, uint32_t seed_steps = 624) {
        call("mining.notify",
             Json{"j", dag_header, seed_after(seed_steps), target(top), false, height, "1b00"}.dump());
    }

    void set_target(const std::string& top) { call("mining.set_target", Json::array({target(top)}).dump()); }
    bool takes(uint8_t top) { return session_->submit(dag_share(jobs_.back(), top), now_); }
};

TEST_F(KawpowStratum, TakesAJobThatComesBeforeTheLoginsAnswerAndSubmitsTheWholeNonce) {
    feed(R"({"id":1,"result":[null,"1A2B"]})");
    set_target("00");
    notify("00");
    feed(R"({"id":2,"result":true})");
    ASSERT_EQ(jobs_.size(), 1U);
    EXPECT_EQ(jobs_[0]->height, 4'685'000U);
    EXPECT_DOUBLE_EQ(jobs_[0]->difficulty, 0xff * 0x1p216 / 0x1p248);
    ASSERT_TRUE(takes(0));
    EXPECT_EQ(sent_.back().at("params"),
              (Json{"WALLET.rig", "j", "0x1a2beeee00c0ffee", std::string("0x") + dag_header, mix_digits()}));
}

TEST_F(KawpowStratum, TakesAnExtranonceOfUpToFourBytes) {
    for (const std::string prefix : {"", "1a2b3c", "0x1a2b3c4d"}) {
        connect();
        log_in(prefix);
        notify("00");
        ASSERT_TRUE(takes(0));
        const std::string digits(pow::without_0x(prefix));
        EXPECT_EQ(sent_.back().at("params").at(2),
                  "0x" + digits + std::string(8 - digits.size(), 'e') + "00c0ffee");
    }
    connect();
    log_in("1a2b3c4d5e");
    EXPECT_THAT(failure_, HasSubstr("no usable subscription"));
}

TEST_F(KawpowStratum, SubmitsOnlyWhatMeetsBothTargetsUntilTheJobsMoveOn) {
    log_in();
    notify("40");
    EXPECT_TRUE(takes(0x30));
    set_target("10");
    EXPECT_FALSE(takes(0x30));
    notify("40");
    EXPECT_FALSE(takes(0x30));
    EXPECT_TRUE(takes(0x10));
    set_target("70");
    notify("20");
    EXPECT_FALSE(takes(0x30));
    notify("80");
    EXPECT_TRUE(takes(0x7f));
}

TEST_F(KawpowStratum, RefusesAnAbsurdHeightAndASeedOfAnotherEpoch) {
    const std::array<std::pair<uint64_t, const char*>, 3> cases = {
        {{15'360'000, "is mined up to 15359999"},
         {UINT64_MAX, "is mined up to"},
         {4'687'500, "unknown to kawpow at the height"}}};
    for (const auto& [height, words] : cases) {
        connect();
        log_in();
        notify("00", height);
        EXPECT_THAT(failure_, HasSubstr(words));
        EXPECT_TRUE(jobs_.empty());
    }
}

TEST_F(KawpowStratum, IgnoresAJobThatIsMalformed) {
    log_in();
    for (const Json& height : {Json(-1), Json(1.5), Json("4685e3"), Json()}) notify("00", height);
    notify("xx");
    notify("0100");
    EXPECT_TRUE(jobs_.empty());
    EXPECT_THAT(notices_, testing::ElementsAre(HasSubstr("height"), HasSubstr("target")));
}

TEST_F(KawpowStratum, TakesEitherSeedOnceFirosDatasetIsFixed) {
    settings_.algorithm = &algo::find("firopow");
    connect();
    log_in();
    for (const uint32_t steps : {650, 1107}) notify("00", 1'440'000, steps);
    EXPECT_EQ(jobs_.size(), 2U);
    EXPECT_TRUE(notices_.empty());
    notify("00", 1'440'000, 192);
    EXPECT_THAT(failure_, HasSubstr("unknown to firopow at the height 1440000"));
}

class ZanoProxy : public SessionFixture {
protected:
    ZanoProxy() : SessionFixture("progpowz") { feed(R"({"jsonrpc":"2.0","id":1,"result":true})"); }

    void send_work(const Json& height, uint32_t seed_steps = 130) {
        const Json work = {std::string("0x") + dag_header, "0x" + seed_after(seed_steps),
                           "0x00000000" + std::string(56, 'f'), height};
        feed(Json{{"jsonrpc", "2.0"}, {"result", work}}.dump());
    }
};

TEST_F(ZanoProxy, ReadsTheHeightAsHexAndNamesTheRigOnItsOwn) {
    EXPECT_EQ(sent_.at(0).at("params").at(0), "WALLET");
    send_work("0x00000000003b8292");
    ASSERT_EQ(jobs_.size(), 1U);
    EXPECT_EQ(jobs_[0]->height, 3'900'050U);
    EXPECT_NEAR(jobs_[0]->difficulty, 0x1p32, 1);
    ASSERT_TRUE(session_->submit(dag_share(jobs_[0]), now_));
    EXPECT_EQ(sent_.back().at("method"), "eth_submitWork");
    EXPECT_EQ(sent_.back().at("worker"), "rig");
}

TEST_F(ZanoProxy, WaitsWhileTheNodeHasNoWork) {
    feed(R"({"jsonrpc":"2.0","id":2,"result":[]})");
    send_work("0x00000000003b8292");
    feed(R"({"jsonrpc":"2.0","result":[]})");
    EXPECT_FALSE(session_->submit(dag_share(jobs_.at(0)), now_));
    send_work("0x00000000003b8293");
    EXPECT_EQ(jobs_.back()->height, 3'900'051U);
    EXPECT_TRUE(failure_.empty());
}

TEST_F(ZanoProxy, IgnoresWorkWithNoHeightAndRefusesAnAbsurdOne) {
    for (const Json& height : {Json(), Json("0xzz"), Json("0x1" + std::string(16, '0'))}) send_work(height);
    EXPECT_THAT(notices_, testing::ElementsAre(HasSubstr("a job whose height is no whole number")));
    send_work("0x3b8292");
    EXPECT_EQ(jobs_.size(), 1U);
    send_work("0xffffffff003b8292");
    EXPECT_THAT(failure_, HasSubstr("progpowz is mined up to 61439999"));
}

class EtchashStratum : public SessionFixture {
protected:
    EtchashStratum() : SessionFixture("etchash") {}

    void subscribe() {
        feed(R"({"id":1,"result":[["mining.notify","x","EthereumStratum/1.0.0"],"1a2b3c"]})");
        feed(R"({"id":2,"result":true})");
    }

    void notify(const std::string& seed) { call("mining.notify", Json{"j", seed, dag_header, true}.dump()); }
};

TEST_F(EtchashStratum, FindsTheEpochByItsSeedAndLeavesTheExtranonceOut) {
    EXPECT_EQ(sent_.at(0).at("params").at(1), "EthereumStratum/1.0.0");
    EXPECT_TRUE(session_->dialect_is_in_doubt());
    subscribe();
    EXPECT_TRUE(session_->dialect_is_in_doubt());
    EXPECT_EQ(sent_.back().at("method"), "mining.extranonce.subscribe");
    call("mining.set_difficulty", "[2]");
    notify(seed_after(866));
    ASSERT_EQ(jobs_.size(), 1U);
    EXPECT_FALSE(session_->dialect_is_in_doubt());
    EXPECT_EQ(jobs_[0]->height, 25'980'000U);
    EXPECT_EQ(jobs_[0]->target, pow::Target::from_difficulty(2));
    ASSERT_TRUE(session_->submit(dag_share(jobs_[0]), now_));
    EXPECT_EQ(sent_.back().at("params"), (Json{"WALLET.rig", "j", "ee00c0ffee"}));

    call("mining.set_extranonce", R"(["ff"])");
    notify(seed_after(866));
    EXPECT_EQ(algo::dag::Input::unpacked(jobs_.at(1)->first_input()).nonce, uint64_t{0xff} << 56);
}

TEST_F(EtchashStratum, RefusesASeedThatNoEpochHas) {
    for (const std::string& seed : {seed_after(867), std::string(dag_header)}) {
        connect();
        subscribe();
        notify(seed);
        EXPECT_THAT(failure_, HasSubstr("which is unknown to etchash; check algo"));
        EXPECT_TRUE(jobs_.empty());
    }
}

TEST_F(EtchashStratum, LeavesBesusExtranonceSinceAllItsMinersGetIt) {
    std::set<pow::Bytes> prefixes;
    for (int rig = 0; rig < 8; ++rig) {
        connect();
        feed(R"({"id":1,"result":[["mining.notify","x","EthereumStratum/1.0.0"],"080c"]})");
        feed(R"({"id":2,"result":true})");
        for (const char* id : {"a", "b"})
            call("mining.notify", Json{id, dag_header, seed_after(0), "0xffff", false}.dump());
        EXPECT_EQ(jobs_.at(0)->extranonce, jobs_.at(1)->extranonce);
        prefixes.insert(jobs_[0]->extranonce.prefix);
    }
    EXPECT_GT(prefixes.size(), 4U);
}

TEST_F(EtchashStratum, ReportsTheRateWithinThirtySecondsAndThenEachMinute) {
    subscribe();
    notify(seed_after(0));
    std::vector<int> seconds;
    for (int second = 1; second <= 200; ++second) {
        sent_.clear();
        wait(std::chrono::seconds(1));
        if (sent_.empty()) continue;
        seconds.push_back(second);
        EXPECT_EQ(sent_[0].at("method"), "eth_submitHashrate");
        EXPECT_EQ(sent_[0].at("params"), (Json{"0x0fff", "0x" + std::string(64, '0')}));
        feed(Json{{"id", sent_[0].at("id")}, {"result", second < 60}}.dump());
    }
    EXPECT_EQ(seconds, (std::vector{25, 85, 145}));
    EXPECT_TRUE(verdicts_.empty() && reports_refused_.empty());
}

TEST_F(EtchashStratum, NotesAPoolThatRefusesTheRateOrHangsUpOnIt) {
    const auto report = [this] {
        connect();
        subscribe();
        notify(seed_after(0));
        wait(std::chrono::seconds(30));
    };
    report();
    feed(Json{{"id", sent_.back().at("id")}, {"error", {"-3", "Method not found"}}}.dump());
    report();
    session_->closed("gone", now_);
    report();
    session_->closed("gone", now_ + std::chrono::seconds(20));
    EXPECT_EQ(reports_refused_, (std::vector{true, false}));
}

TEST_F(EtchashStratum, SendsNoRateToAPoolThatIsKnownToBanForIt) {
    subscribe();
    feed(Json{{"method", "mining.notify"},
              {"algo", "etchash"},
              {"height", 1},
              {"params", {"j", seed_after(0), dag_header, true}}}
             .dump());
    ASSERT_EQ(jobs_.size(), 1U);
    sent_.clear();
    wait(std::chrono::seconds(100));
    EXPECT_TRUE(sent_.empty());
}

TEST_F(EtchashStratum, SpeaksEthProxy) {
    settings_.user = "0xWALLET.shed-rig-07";
    settings_.dialect = "eth_proxy";
    connect();
    EXPECT_EQ(sent_.at(0), Json::parse(R"({"id":1,"jsonrpc":"2.0","method":"eth_submitLogin",
                                           "params":["0xWALLET","hunter2"],"worker":"shed-rig-07"})"));
    feed(R"({"id":1,"result":true})");
    EXPECT_EQ(sent_.back().at("method"), "eth_getWork");

    const std::string header = std::string("0x") + dag_header;
    feed(Json{{"id", sent_.back().at("id")},
              {"result", {header, "0x" + seed_after(0), "0x1" + std::string(56, '0')}}}
             .dump());
    feed(Json{{"id", 0},
              {"result", {"0x" + seed_after(9), "0x" + seed_after(1), "0x1" + std::string(56, '0')}}}
             .dump());
    ASSERT_EQ(jobs_.size(), 2U);
    EXPECT_DOUBLE_EQ(jobs_[0]->target.expected_hashes(), 0x1p32);
    EXPECT_EQ(jobs_[1]->height, 30'000U);

    ASSERT_TRUE(session_->submit(dag_share(jobs_[0]), now_));
    const Json submit = sent_.back();
    const std::string nonce = "0x" + pow::to_hex(jobs_[0]->extranonce.prefix) + "eeee00c0ffee";
    EXPECT_EQ(submit.at("method"), "eth_submitWork");
    EXPECT_EQ(submit.at("params"), (Json{nonce, header, mix_digits()}));
    EXPECT_EQ(submit.at("worker"), "shed-rig-07");
    feed(Json{{"id", submit.at("id")}, {"result", false}}.dump());
    EXPECT_FALSE(verdicts_.at(0).accepted);
}

}  // namespace
}  // namespace adit::test
