#include "algo/equihash/job.hpp"
#include "algo/equihash/reference/encoding.hpp"
#include "algo/equihash/reference/header.hpp"
#include "algo/equihash/reference/verifier.hpp"
#include "rig/work/work_source.hpp"
#include "unit/session_fixture.hpp"

namespace adit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Zip301 : public SessionFixture {
protected:
    Zip301() : SessionFixture("zhash") {}

    void log_in(const std::string& nonce1 = "0a0b0c") {
        connect();
        feed(Json{{"id", 1}, {"result", {nullptr, nonce1}}}.dump());
        feed(R"({"id":2,"result":true})");
    }

    void notify(const Json& parameter_set, const Json& personalization) {
        const std::string hash(64, '1');
        call("mining.notify", Json{"a", "00000020", hash, hash, hash, "01020304", "ffff071f", false,
                                   parameter_set, personalization}
                                  .dump());
    }

    void replay_submit(const Json& parameters, const Json& share);
};

TEST_F(Zip301, SubscribesWithHostAndPortAndSubmitsTheWholeNonceAfterThePrefix) {
    log_in();
    notify("144_5", "BgoldPoW");
    const auto task = rig::WorkSource(0x0201).next(jobs_.at(0), 1);
    ASSERT_TRUE(
        session_->submit({jobs_[0], task->extranonce2, 0xdeadbeef, {}, 0, pow::Bytes(100, 0xee)}, now_));
    EXPECT_EQ(sent_[0].at("params"), Json::parse(R"(["adit/0.2.0",null,"pool.example",3333])"));
    EXPECT_EQ(sent_.back().at("params"),
              (Json{"WALLET.rig", "a", "01020304", "0102" + std::string(46, '0') + "deadbeef",
                    "64" + std::string(200, 'e')}));
    EXPECT_EQ(std::string(task->work.input.begin() + 140, task->work.input.end()), "BgoldPoW");
}

TEST_F(Zip301, ATargetRulesOverADifficultyFromTheNextJobOn) {
    log_in();
    call("mining.set_difficulty", "[4]");
    notify("144_5", "BgoldPoW");
    call("mining.set_target", Json{"0000ffff" + std::string(56, 'F')}.dump());
    call("mining.set_difficulty", "[1000]");
    for (const char* bad : {"[]", "[8]", R"(["fg"])"}) call("mining.set_target", bad);
    call("mining.set_target", Json{std::string(64, '0')}.dump());
    notify("144_5", "BgoldPoW");
    EXPECT_NEAR(jobs_.at(0)->target.expected_hashes(), 4 * 8192, 1e-6);
    EXPECT_EQ(pow::top_word(jobs_.at(1)->target.bytes()), 0xffff);
    EXPECT_NEAR(jobs_[1]->difficulty, 8, 1e-9);
    EXPECT_THAT(notices_, ElementsAre(HasSubstr("a target that is zero, or not hex of up to 32 bytes")));
}

TEST_F(Zip301, TheJobsPersonalizationWinsAndTheConfigsFillsIn) {
    settings_.personalization = "Safecoin";
    log_in();
    notify(nullptr, nullptr);
    notify("144_5", "Safecoin");
    EXPECT_THAT(notices_, IsEmpty());
    notify("144_5", "BitcoinZ");
    notify("144_5", "short");
    std::vector<std::string> used;
    for (const pool::JobPointer& job : jobs_) used.push_back(algo::equihash::Job::of(*job).personalization);
    EXPECT_THAT(used, ElementsAre("Safecoin", "Safecoin", "BitcoinZ", "Safecoin"));
    EXPECT_THAT(notices_,
                ElementsAre(HasSubstr("\"BitcoinZ\", and the config \"Safecoin\"; using the job's")));
    EXPECT_FALSE(session_->submit({.job = jobs_[2], .extranonce2 = pow::Bytes(25)}, now_))
        << "its id names other work now";
}

TEST_F(Zip301, TakesZcashsPersonalizationFor200_9UnlessAnotherIsNamed) {
    settings_.algorithm = &algo::find("equihash_200_9");
    log_in();
    notify(nullptr, nullptr);
    notify("200_9", "BitcoinZ");
    settings_.personalization = "Safecoin";
    notify(nullptr, nullptr);
    std::vector<std::string> used;
    for (const pool::JobPointer& job : jobs_) used.push_back(algo::equihash::Job::of(*job).personalization);
    EXPECT_THAT(used, ElementsAre("ZcashPoW", "BitcoinZ", "Safecoin"));
    EXPECT_THAT(notices_, IsEmpty());
}

TEST_F(Zip301, NamesWhatIsWrongWithAJobsPuzzle) {
    const std::array<std::tuple<Json, Json, const char*>, 4> cases = {
        {{nullptr, nullptr, "names no personalization; set the coin's"},
         {"144_5", "Bgold", "personalization \"Bgold\" is not 8 characters"},
         {"144_5", "Bgold\nPW", "personalization \"Bgold?PW\" is not 8 characters"},
         {"192_7", "ZERO_PoW", "parameters \"192_7\", and not for equihash_144_5"}}};
    for (const auto& [parameter_set, personalization, complaint] : cases) {
        log_in();
        notify(parameter_set, personalization);
        EXPECT_THAT(failure_, HasSubstr(complaint));
        EXPECT_THAT(jobs_, IsEmpty());
    }
}

TEST_F(Zip301, APoolOfAnotherDialectIsNamed) {
    log_in();
    call("mining.notify",
         Json{"a", std::string(64, '0'), "aa", "bb", Json::array(), "20000000", "1d00ffff", "00000001", true}
             .dump());
    EXPECT_THAT(notices_, ElementsAre(HasSubstr("check the pool's algorithm")));
    log_in(std::string(64, '0'));
    EXPECT_THAT(failure_, HasSubstr("no usable subscription"));
}

TEST_F(Zip301, NoNonceIsGivenTwiceOrLeavesThePrefixHoweverLongThatIs) {
    for (size_t size = 0; size < algo::equihash::nonce_size; ++size) {
        log_in();
        call("mining.set_extranonce", Json{std::string(2 * size, 'f')}.dump());
        notify("144_5", "BgoldPoW");
        rig::WorkSource source(12345);
        std::set<pow::Bytes> seen;
        for (int i = 0; i < 10; ++i) {
            const auto task = source.next(jobs_.at(0), 100);
            if (!task) break;
            for (const uint64_t step : {uint64_t{0}, task->work.count - 1}) {
                const pow::Bytes header = algo::equihash::header_of(
                    task->work.input, static_cast<uint32_t>(task->work.first_nonce + step));
                EXPECT_TRUE(seen.insert(header).second);
                EXPECT_EQ(pow::to_hex(std::span(header).subspan(108, size)), std::string(2 * size, 'f'));
            }
        }
        EXPECT_EQ(seen.size(), size == 31 ? 6 : 20) << size;
    }
}

void Zip301::replay_submit(const Json& parameters, const Json& share) {
    namespace equihash = algo::equihash;
    const pool::JobPointer& job = jobs_.back();
    const pow::Bytes nonce2 = bytes(parameters[3]);
    const pow::Bytes extranonce2(nonce2.begin(), nonce2.end() - equihash::tail_size);
    const auto tail = pow::load_be<uint32_t>(&nonce2[extranonce2.size()]);
    const pow::Bytes solution = bytes(parameters[4].get<std::string>().substr(2));
    ASSERT_EQ(extranonce2.size(), job->extranonce.free_bytes);

    const pow::Bytes header = equihash::header_of(job->input(extranonce2), tail);
    EXPECT_EQ(pow::to_hex(header), share.at("header").get<std::string>());
    EXPECT_EQ(equihash::broken_rules({equihash::Equihash::of(*job->algorithm).parameters,
                                      equihash::Job::of(*job).personalization, header},
                                     solution)
                  .empty(),
              share.at("solution_valid").get<bool>());
    const pow::Hash256 digest = equihash::block_hash(header, solution);
    EXPECT_EQ(pow::to_hex(pow::Bytes(digest.rbegin(), digest.rend())), share.at("hash").get<std::string>());
    EXPECT_EQ(pow::Target::from_compact(pow::load_le<uint32_t>(equihash::Job::of(*job).bits.data()))
                  .is_met_by(digest),
              share.at("meets_nbits").get<bool>());
    const bool sent = session_->submit({job, extranonce2, tail, digest, 0, solution}, now_);
    EXPECT_EQ(sent, share.value("meets_target", true));
    EXPECT_TRUE(!sent || sent_.back().at("params") == parameters) << sent_.back();
}

TEST_F(Zip301, ReplaysTheTranscripts) {
    SKIP_WITHOUT_SHARED_DATA();
    for (const char* name : {"equihash-btg-testnet.json", "equihash-snomp-bitcoinz.json"}) {
        SCOPED_TRACE(name);
        const Json transcript = read_json(shared_folder() / "transcripts" / name);
        const bool announced = transcript.at("messages").dump().find("144_5") != std::string::npos;
        settings_.personalization = announced ? "" : transcript.at("personalization").get<std::string>();
        connect();
        for (const Json& entry : transcript.at("messages")) {
            const Json& message = entry.at("msg");
            if (entry.at("from") == "pool") feed(message.dump());
            // One transcript has neither a login nor a target.
            if (!announced && message.contains("result")) {
                feed(R"({"id":2,"result":true})");
                call("mining.set_target", Json{std::string(64, 'f')}.dump());
            }
            for (const Json& share : transcript.at("shares")) {
                if (entry.at("from") == "miner" && share.at("submit_id") == message.at("id") &&
                    share.contains("header"))
                    replay_submit(message.at("params"), share);
            }
        }
        EXPECT_EQ(sent_.back().at("method"), "mining.submit");
    }
}

}  // namespace
}  // namespace adit::test
