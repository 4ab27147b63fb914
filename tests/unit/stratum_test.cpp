#include "algo/bitcoin/job.hpp"
#include "algo/bitcoin/reference/header.hpp"
#include "unit/session_fixture.hpp"

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Stratum : public SessionFixture {
protected:
    Stratum() : SessionFixture("sha256d") {}

    static std::string job_parameters(const std::string& id, bool clean,
                                      const std::string& time = "00000001") {
        return Json{id, std::string(64, '0'), "aa", "bb", Json::array(), "20000000", "1d00ffff", time, clean}
            .dump();
    }
    void notify(const std::string& id, bool clean = false) {
        call("mining.notify", job_parameters(id, clean));
    }

    void log_in() {
        feed(R"({"id":1,"result":[[["mining.notify","resume"]],"0102",4],"error":null})");
        feed(R"({"id":2,"result":true})");
        notify("first", true);
    }

    /// With the worst hash that meets this difficulty.
    bool submit(const pool::JobPointer& job, double difficulty = 1e9) {
        return session_->submit(
            {job, {1, 2, 3, 4}, 0xdeadbeef, pow::Target::from_difficulty(difficulty).bytes(), 7}, now_);
    }

    void replay(const Json& transcript);
    void replay_submit(const Json& submit, const Json& share);
};

TEST_F(Stratum, LogsInAndSubmits) {
    log_in();
    ASSERT_TRUE(submit(jobs_.at(0)));
    EXPECT_EQ(Json(sent_), Json::parse(R"([
        {"id":1,"method":"mining.subscribe","params":["adit/0.2.0"]},
        {"id":2,"method":"mining.authorize","params":["WALLET.rig","hunter2"]},
        {"id":3,"method":"mining.extranonce.subscribe","params":[]},
        {"id":4,"method":"mining.submit","params":["WALLET.rig","first","01020304","00000001","deadbeef"]}])"));
}

TEST_F(Stratum, SubmitsTimeAndNonceInEachCoinsByteOrder) {
    for (const auto& [name, expected] :
         {std::pair{"mjollnir", R"(["01000000","efbeadde"])"}, {"hefty1", R"(["00000001","deadbeef"])"}}) {
        settings_.algorithm = &algo::find(name);
        connect();
        log_in();
        ASSERT_TRUE(submit(jobs_.at(0)));
        const Json& parameters = sent_.back().at("params");
        EXPECT_EQ(Json(Json::array_t(parameters.begin() + 3, parameters.end())).dump(), expected);
    }
}

TEST_F(Stratum, CarriesHeavysVoteAndReward) {
    settings_.algorithm = &algo::find("heavy");
    log_in();
    EXPECT_THAT(jobs_, IsEmpty());
    EXPECT_THAT(notices_, ElementsAre(HasSubstr("without the reward")));

    struct Case {
        std::optional<uint16_t> wish;
        const char* more_parameters;
        const char* header_end;
        const char* submitted_vote;
    };
    for (const Case& each : {Case{{}, R"(,"0123"])", "23012301", "0123"},
                             {0, R"(,"0123","0400"])", "00002301", "0000"},
                             {1024, R"(,"0123"])", "00042301", "0400"},
                             {1024, R"(,"0123","0200"])", "00022301", "0200"}}) {
        settings_.vote = each.wish;
        std::string parameters = job_parameters("a", true);
        call("mining.notify", parameters.replace(parameters.size() - 1, 1, each.more_parameters));
        EXPECT_EQ(pow::to_hex(jobs_.back()->first_input()).substr(160), each.header_end);
        ASSERT_TRUE(submit(jobs_.back()));
        EXPECT_EQ(sent_.back().at("params"),
                  (Json{"WALLET.rig", "a", "01020304", "01000000", "efbeadde", each.submitted_vote}));
    }
}

TEST_F(Stratum, LeavesOutTheExtranonceSubscriptionIfTold) {
    settings_.extranonce_subscribe = false;
    log_in();
    EXPECT_EQ(sent_.size(), 2);
}

TEST_F(Stratum, HoldsAJobThatComesBeforeTheLoginEnds) {
    call("mining.set_difficulty", "[4e-06]");
    notify("early");
    feed(R"({"id":1,"result":[null,"0102",4]})");
    EXPECT_THAT(jobs_, IsEmpty());
    feed(R"({"id":2,"result":true,"error":null})");
    ASSERT_EQ(jobs_.size(), 1);
    EXPECT_EQ(jobs_[0]->difficulty, 4e-06);
    EXPECT_EQ(jobs_[0]->extranonce, (pool::Extranonce{{1, 2}, 4}));
}

TEST_F(Stratum, TakesEveryShapeOfSubscription) {
    for (const std::string result :
         {R"([["mining.notify","a"],"",4])",
          R"([[["mining.set_difficulty","a"],["mining.notify","b"]],"00",8])",
          R"([[],"010203040506070809",3])", R"(["text","00",0])", R"([{"a":1},"00",4,"extra"])"}) {
        connect();
        feed(R"({"id":1,"result":)" + result + "}");
        EXPECT_EQ(sent_.back().at("method"), "mining.authorize") << result;
    }
}

TEST_F(Stratum, FailsOnASubscriptionThatItCannotUse) {
    for (const std::string result :
         {"null", "true", R"([[],"0",4])", R"([[],"00",-1])", R"([[],"00",33])", R"([[],"00","4"])"}) {
        connect();
        feed(R"({"id":1,"result":)" + result + R"(,"error":[21,"Server full",null]})");
        EXPECT_THAT(failure_, HasSubstr("Server full")) << result;
    }
}

TEST_F(Stratum, ReportsARefusedLoginWithoutThePassword) {
    feed(R"({"id":1,"result":[[],"00",4]})");
    feed(R"({"id":2,"result":false,"error":[24,"bad password hunter2\u001b[2J"]})");
    EXPECT_THAT(failure_, HasSubstr("refused the login: \"bad password ***?[2J\""));
}

TEST_F(Stratum, ReadsEveryShapeOfVerdict) {
    log_in();
    const std::pair<std::string, std::string> replies[] = {
        {R"("result":true,"error":null)", ""},
        {R"("result":true)", ""},
        {R"("result":null,"error":[23,"low"])", "\"low\""},
        {R"("result":false,"error":[26,"low",null])", "\"low\""},
        {R"("result":false,"error":{"code":21,"message":"old"})", "\"old\""},
        {R"("error":{"code":21})", "\"error 21\""},
        {R"("result":false,"reject-reason":"Stale","error":null)", "\"Stale\""},
        {R"("result":false,"error":"Above target")", "\"Above target\""},
        {R"("result":true,"error":[20,"both"])", "\"both\""},
        {R"("result":1)", "\"no reason given\""}};
    for (const auto& [reply, reason] : replies) {
        ASSERT_TRUE(submit(jobs_.at(0)));
        feed(R"({"id":)" + sent_.back().at("id").dump() + "," + reply + "}");
        EXPECT_EQ(verdicts_.back().accepted, reason.empty()) << reply;
        EXPECT_EQ(verdicts_.back().reason, reason);
        EXPECT_EQ(verdicts_.back().receipt.finder, 7);
    }
    EXPECT_EQ(verdicts_.size(), std::size(replies));
}

TEST_F(Stratum, MatchesRepliesByIdAndTakesACallForACall) {
    log_in();
    submit(jobs_.at(0));
    submit(jobs_.at(0));
    feed(R"({"id":4,"method":"client.get_version","params":[]})");
    EXPECT_EQ(sent_.back(), Json::parse(R"({"id":4,"result":"adit/0.2.0","error":null})"));
    feed(R"({"id":3,"result":false,"error":[20,"Not supported.",null]})");
    EXPECT_THAT(verdicts_, IsEmpty());
    feed(R"({"id":5,"result":true})");
    feed(R"({"id":5,"result":true})");
    feed(R"({"id":4,"result":false})");
    ASSERT_EQ(verdicts_.size(), 2);
    EXPECT_TRUE(verdicts_[0].accepted);
    EXPECT_FALSE(verdicts_[1].accepted);
}

TEST_F(Stratum, AnswersAPingButNeverANotification) {
    call("mining.ping", "[]");
    call("client.get_version", "[]");
    EXPECT_EQ(sent_.size(), 1);
    feed(R"({"id":42,"method":"mining.ping","params":[]})");
    EXPECT_EQ(sent_.back(), Json::parse(R"({"id":42,"result":"pong","error":null})"));
}

TEST_F(Stratum, SubmitsOnlyWhatMeetsTheHarderDifficulty) {
    log_in();
    call("mining.set_difficulty", "[8]");
    EXPECT_FALSE(submit(jobs_.at(0), 7.9));
    EXPECT_TRUE(submit(jobs_.at(0), 8));
    notify("second");
    call("mining.set_difficulty", "[0.5]");
    EXPECT_FALSE(submit(jobs_.at(1), 7.9));
    EXPECT_TRUE(submit(jobs_.at(0), 1));
    notify("second");
    EXPECT_TRUE(submit(jobs_.at(2), 0.5));
    EXPECT_TRUE(submit(jobs_.at(1), 8)) << "the same job again does not void it";
}

TEST_F(Stratum, DividesTheDifficultyByTheUsersFactor) {
    settings_.difficulty_factor = 256;
    connect();
    log_in();
    EXPECT_EQ(jobs_.at(0)->target, pow::Target::from_difficulty(1.0 / 256));
}

TEST_F(Stratum, VoidsJobs) {
    log_in();
    notify("second");
    EXPECT_TRUE(submit(jobs_.at(0)));
    notify("third", true);
    EXPECT_FALSE(submit(jobs_.at(1))) << "by a clean one";

    call("mining.set_extranonce", R"(["ff",3])");
    EXPECT_TRUE(submit(jobs_.at(2))) << "the new extranonce waits for the next job";
    notify("third");
    EXPECT_EQ(jobs_.at(3)->extranonce, (pool::Extranonce{{0xff}, 3}));
    EXPECT_FALSE(submit(jobs_.at(2))) << "by a new extranonce";

    call("mining.notify", job_parameters("third", false, "00000002"));
    EXPECT_FALSE(submit(jobs_.at(3))) << "by other work under its id";

    const pool::JobPointer old = jobs_.back();
    connect();
    log_in();
    EXPECT_FALSE(submit(old)) << "by a new connection";
}

TEST_F(Stratum, CapsSharesInFlight) {
    log_in();
    for (size_t i = 0; i < pool::StratumSession::max_shares_in_flight; ++i) ASSERT_TRUE(submit(jobs_.at(0)));
    EXPECT_FALSE(submit(jobs_.at(0)));
    feed(R"({"id":4,"result":true})");
    EXPECT_TRUE(submit(jobs_.at(0)));
}

TEST_F(Stratum, FollowsRedirectsToNamedHostsOnly) {
    settings_.redirect_hosts = {"eu.pool.example", "[::1]"};
    const std::pair<std::string, std::string> cases[] = {
        {"[]", "pool.example:3333"},
        {R"(["POOL.example",4444,0])", "pool.example:4444"},
        {R"(["eu.pool.example","5555"])", "eu.pool.example:5555"},
        {R"(["::1",1,1e300])", "[::1]:1"},
        {R"(["thief.example",3333])", ""},
        {R"(["pool.example",65536])", ""},
        {R"([7,"x"])", ""}};
    for (const auto& [parameters, expected] : cases) {
        redirect_.reset();
        connect();
        log_in();
        call("client.reconnect", parameters);
        EXPECT_EQ(redirect_ ? redirect_->endpoint.authority() : "", expected) << parameters;
        EXPECT_EQ(submit(jobs_.at(0)), expected.empty());
        if (!redirect_) continue;
        EXPECT_EQ(redirect_->resume_id, "resume");
        EXPECT_LE(redirect_->wait, 60s);
    }
}

TEST_F(Stratum, TimesOutALogin) {
    wait(19s);
    EXPECT_EQ(failure_, "");
    wait(1s);
    EXPECT_EQ(failure_, "no answer to the login within 20 s");
}

TEST_F(Stratum, TimesOutASilentPool) {
    log_in();
    wait(899s);
    notify("second");
    wait(899s);
    EXPECT_EQ(failure_, "");
    wait(1s);
    EXPECT_THAT(failure_, HasSubstr("no job for 15 min"));
}

TEST_F(Stratum, ForgivesOneLostReplyButNotSilence) {
    log_in();
    submit(jobs_.at(0));
    wait(1s);
    submit(jobs_.at(0));
    feed(R"({"id":5,"result":true})");
    wait(100s);
    EXPECT_EQ(failure_, "");
    submit(jobs_.at(0));
    wait(30s);
    EXPECT_EQ(failure_, "no answer to shares for 30 s");
}

TEST_F(Stratum, WarnsOnceOfGarbageAndGoesOn) {
    log_in();
    for (const std::string parameters : {"[0]", "[-1]", "[\"eight\"]", "[]", "null", "{}"})
        call("mining.set_difficulty", parameters);
    for (const std::string line : {"{", "[]", "7", "\xff\xfe", "{\"id\":1e999}"}) feed(line);
    feed("\r");
    feed(std::string(5000, '['));
    EXPECT_THAT(notices_,
                ElementsAre(HasSubstr("difficulty"), HasSubstr("not a JSON object"), HasSubstr("brackets")));
    notify("second");
    EXPECT_EQ(jobs_.at(1)->difficulty, 1);
}

TEST_F(Stratum, RefusesAJobWithAnyBadField) {
    log_in();
    for (size_t field = 0; field < 9; ++field) {
        for (const Json& bad : {Json(), Json(7), Json("abcdef123"), Json("0g"), Json::array({"00"})}) {
            if ((field == 0 && bad.is_string()) || (field == 8 && bad.is_null())) continue;
            Json parameters = Json::parse(job_parameters("bad", true));
            parameters[field] = bad;
            call("mining.notify", parameters.dump());
            EXPECT_EQ(jobs_.size(), 1) << parameters;
        }
    }
    EXPECT_TRUE(submit(jobs_.at(0)));
}

TEST_F(Stratum, EndsOnALinePastTheLimit) {
    session_->received(std::string(pool::StratumSession::max_line_bytes, ' '), now_);
    EXPECT_EQ(failure_, "");
    session_->received(" ", now_);
    EXPECT_THAT(failure_, HasSubstr("more than 256 KB"));
}

TEST_F(Stratum, TakesTheNewestOfABurstAndEndsOnAFlood) {
    log_in();
    std::string burst;
    for (int i = 0; i < 600; ++i)
        burst += R"({"method":"mining.notify","params":)" + job_parameters(std::to_string(i), true) + "}\r\n";
    session_->received(burst, now_);
    ASSERT_EQ(jobs_.size(), 2);
    EXPECT_EQ(jobs_[1]->id, "599");
    session_->received(burst, now_);
    EXPECT_THAT(failure_, HasSubstr("1000 messages in a second"));
}

TEST_F(Stratum, SurvivesMangledLinesCutAnywhere) {
    std::mt19937 random(7);
    const std::string lines[] = {R"({"method":"mining.notify","params":)" + job_parameters("x", false) + "}",
                                 R"({"method":"mining.set_difficulty","params":[1.5e-3]})",
                                 R"({"method":"mining.set_extranonce","params":["00ff",4]})",
                                 R"({"method":"client.show_message","params":["hunter2 \n\u009b"]})",
                                 R"({"id":4,"result":null,"error":{"code":1,"message":"m"}})"};
    const std::string_view alphabet = "0189af-e.\"[]{},:n \xc3";
    log_in();
    for (int trial = 0; trial < 3000; ++trial) {
        std::string line = lines[random() % std::size(lines)];
        for (auto edits = random() % 3; edits > 0; --edits)
            line[random() % line.size()] = alphabet[random() % alphabet.size()];
        const size_t cut = random() % line.size();
        now_ += 2ms;
        session_->received(line.substr(0, cut), now_);
        feed(line.substr(cut));
    }
    EXPECT_EQ(failure_, "");
    EXPECT_GT(jobs_.size(), 100);
    for (const pool::JobPointer& job : jobs_) {
        EXPECT_GT(job->difficulty, 0);
        EXPECT_EQ(job->input(pow::Bytes(job->extranonce.free_bytes)).size(), 80);
    }
    for (const std::string& notice : notices_) {
        EXPECT_THAT(notice, Not(HasSubstr("hunter2")));
        EXPECT_TRUE(std::ranges::all_of(notice, [](char byte) { return byte >= ' ' && byte <= '~'; }))
            << notice;
    }
}

void Stratum::replay_submit(const Json& submit, const Json& share) {
    const Json& parameters = submit.at("params");
    const pool::JobPointer& job = jobs_.back();
    const auto& header_job = algo::bitcoin::Job::of(*job);
    if (!share.contains("header")) {
        EXPECT_TRUE(parameters[1] != job->id || bytes(parameters[2]).size() != job->extranonce.free_bytes);
        return;
    }
    const uint32_t nonce = *pow::word_from_hex<uint32_t>(parameters[4].get<std::string>());
    pow::Bytes header = algo::bitcoin::with_nonce(job->input(bytes(parameters[2])), nonce);
    // adit does not roll the version, so the bits that the transcript's miner rolled are put in here.
    if (parameters.size() > 5)
        pow::store_le(header.data(),
                      header_job.version | *pow::word_from_hex<uint32_t>(parameters[5].get<std::string>()));
    EXPECT_EQ(pow::to_hex(header), share.at("header").get<std::string>());

    const pow::Hash256 digest = header_algorithm(settings_.algorithm->name).hash(header);
    EXPECT_EQ(pow::to_hex(pow::Bytes(digest.rbegin(), digest.rend())), share.at("hash").get<std::string>());
    EXPECT_EQ(pow::Target::from_compact(header_job.bits).is_met_by(digest),
              share.at("meets_nbits").get<bool>());
    const bool sent =
        session_->submit({job, bytes(parameters[2]), nonce, digest, submit.at("id").get<size_t>()}, now_);
    EXPECT_EQ(sent, share.value("meets_target", true));
    for (size_t i = 0; sent && i < 5; ++i) EXPECT_EQ(sent_.back().at("params")[i], parameters[i]);
}

void Stratum::replay(const Json& transcript) {
    settings_.algorithm = &algo::find(transcript.at("algorithm").get<std::string>());
    connect();
    const Json& messages = transcript.at("messages");
    const bool has_login = messages.dump().find("mining.authorize") != std::string::npos;
    std::map<size_t, Json> shares;
    for (const Json& share : transcript.at("shares")) shares[share.at("submit_id").get<size_t>()] = share;

    for (const Json& entry : messages) {
        Json message = entry.at("msg");
        const bool about_share = message["id"].is_number() && shares.contains(message["id"].get<size_t>());
        const size_t id = about_share ? message["id"].get<size_t>() : 0;
        if (entry.at("from") == "miner") {
            if (about_share) replay_submit(message, shares[id]);
        } else if (!about_share) {
            feed(message.dump());
            if (!has_login && message["id"] == 1) feed(R"({"id":2,"result":true})");
        } else if (shares[id].value("meets_target", false)) {
            message["id"] = sent_.back().at("id");
            feed(message.dump());
            EXPECT_EQ(verdicts_.back().receipt.finder, id);
            EXPECT_EQ(verdicts_.back().accepted, shares[id].at("pool_accepted").get<bool>());
        } else {
            EXPECT_FALSE(pool::Reply::from_json_rpc(message).success);
        }
    }
    EXPECT_EQ(sent_.back().at("method"), "mining.submit");
}

TEST_F(Stratum, ReplaysTheTranscripts) {
    SKIP_WITHOUT_SHARED_DATA();
    size_t replayed = 0;
    for (const auto& file : std::filesystem::directory_iterator(shared_folder() / "transcripts")) {
        if (file.path().extension() != ".json") continue;
        const Json transcript = read_json(file.path());
        if (std::ranges::count(header_algorithms(), transcript.at("algorithm").get<std::string>()) == 0)
            continue;
        SCOPED_TRACE(file.path());
        replay(transcript);
        ++replayed;
    }
    EXPECT_GE(replayed, 9);
}

}  // namespace
}  // namespace adit::test
