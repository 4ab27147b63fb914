#include <gmock/gmock.h>

#include <deque>

#include "algo/bitcoin/reference/merkle.hpp"
#include "algo/bitcoin/solo/offer.hpp"
#include "algo/bitcoin/solo/rpc_reply.hpp"
#include "support/shared_data.hpp"

namespace adit::test {
namespace {

namespace solo = algo::bitcoin::solo;
using Kind = solo::Fault::Kind;
using testing::HasSubstr;

Json template_with(const Json& changes = Json::object()) {
    Json result = {{"version", 2},
                   {"previousblockhash", std::string(62, '0') + "01"},
                   {"transactions", Json::array({{{"data", "aabb"}, {"txid", std::string(64, '1')}}})},
                   {"coinbaseaux", {{"flags", ""}}},
                   {"coinbasevalue", 5'000'000'000},
                   {"bits", "1d00ffff"},
                   {"curtime", 3},
                   {"height", 128}};
    result.merge_patch(changes);
    return Json::parse(result.dump());
}

solo::JobPointer job_from(const Json& result) {
    solo::Offer offer = solo::read_template(result, header_algorithm("sha256d"), true, {"rig", "hunter2"});
    if (offer.order) solo::write_coinbase(offer.job, *offer.order, {0x51});
    return std::make_shared<const algo::bitcoin::Job>(offer.job);
}

template <class Action>
solo::Fault fault_of(Action action) {
    try {
        action();
    } catch (const solo::Fault& fault) {
        return fault;
    }
    return {Kind::error, "no fault"};
}

TEST(Solo, WritesABlockByteForByte) {
    const solo::JobPointer job = job_from(template_with({{"mweb", "cc"}}));
    const std::string hex =
        solo::block_hex({.job = job, .extranonce2 = bytes("0102030405060708"), .nonce = 9});
    EXPECT_EQ(hex.substr(0, 72),
              "02000000"
              "01" +
                  std::string(62, '0'));
    EXPECT_EQ(hex.substr(136),
              "03000000"
              "ffff001d"
              "09000000"  // time, nBits, nonce
              "02"
              "01000000"
              "01" +
                  std::string(64, '0') +
                  "ffffffff"  // up to the script
                  "10"
                  "028000"
                  "0c"
                  "00000000"
                  "0102030405060708"
                  "ffffffff"  // script, sequence
                  "01"
                  "00f2052a01000000"
                  "0151"
                  "00000000"  // output, lock time
                  "aabb"
                  "01cc");
    EXPECT_EQ(job->target, pow::Target::from_difficulty(1));
}

TEST(Solo, TakesATransactionsIdFromTxidElseHashElseItsData) {
    const auto branch = [](const Json& transaction) {
        return pow::to_hex(
            job_from(template_with({{"transactions", Json::array({transaction})}}))->merkle_branch.at(0));
    };
    const std::string one = std::string(62, '0') + "01";
    const std::string two = std::string(62, '0') + "02";
    EXPECT_EQ(branch({{"data", "aa"}, {"txid", one}, {"hash", two}}), "01" + std::string(62, '0'));
    EXPECT_EQ(branch({{"data", "aa"}, {"hash", two}}), "02" + std::string(62, '0'));
    EXPECT_EQ(branch({{"data", "aa"}}), pow::to_hex(algo::bitcoin::sha256d(bytes("aa"))));
}

TEST(Solo, CountsAtTheBoundariesOfTheCompactSize) {
    for (const auto& [size, expected] :
         {std::pair{252, "fc"}, {253, "fdfd00"}, {65535, "fdffff"}, {65536, "fe00000100"}}) {
        pow::Bytes written;
        solo::append_size(written, size);
        EXPECT_EQ(pow::to_hex(written), expected);
    }
}

TEST(Solo, NamesWhatIsWrongWithATemplate) {
    const std::pair<std::string, const char*> cases[] = {
        {R"({"height": null})", "no usable height"},
        {R"({"height": 4294967296})", "no usable height"},
        {R"({"coinbasevalue": -1})", "no usable coinbasevalue"},
        {R"({"bits": "1d00ff"})", "no usable bits"},
        {R"({"target": "ff"})", "no usable target"},
        {R"({"transactions": [{"data": "\"]"}]})", "no usable transaction data"},
        {R"({"transactions": "none"})", "no usable transactions"},
        {R"({"masternode": [{"amount": 1}]})", "neither a script nor an address"},
        {R"({"masternode": [{"script": "51", "amount": 0.5}]})", "no usable amount"},
        {R"({"smartnode": [{"script": "51", "amount": 1}]})", "does not know: \"smartnode\""},
        {R"({"founder_payee": "x", "founder_amount": 1})", "does not know: \"founder_payee\""},
        {R"({"hunter2_payee": "x"})", "does not know: \"***_payee\""},
        {R"({"rules": ["!hunter2"]})", "the rule \"!***\""},
        {R"({"coinbasevalue": null, "coinbasetxn": {"data": "0100"}})", "is no coinbase"},
        {R"({"coinbaseaux": {"flags": ")" + std::string(170, 'a') + "\"}}", "does not fit"},
        {R"({"coinbase_payload": ")" + std::string(20'002, 'a') + "\"}", "more than 10000 bytes"}};
    for (const auto& each : cases) {
        const solo::Fault fault = fault_of([&] { job_from(template_with(Json::parse(each.first))); });
        EXPECT_EQ(fault.kind, Kind::refusal);
        EXPECT_THAT(fault.text, HasSubstr(each.second));
    }
}

TEST(Solo, AMangledTemplateIsReadOrRefusedAndNothingElse) {
    const std::string coinbase =
        "01000000000101" + std::string(64, '0') + "ffffffff025151ffffffff000120" + std::string(72, '0');
    const Json samples[] = {
        template_with(Json::parse(R"({"masternode": [{"script": "51", "amount": 1}], "rules": ["!segwit"],
            "default_witness_commitment": "6a", "payee": "", "longpollid": "a", "workid": "b"})")),
        template_with({{"coinbasevalue", nullptr},
                       {"coinbasetxn", {{"data", coinbase}}},
                       {"mutable", {"coinbase/append"}}})};
    const Json strangers = Json::parse(
        R"([null, true, -1, 0, 1e99, 18446744073709551615, "", "00", "zz", [], [[]], {}, {"a": 1}])");
    std::mt19937 random(11);
    int refused = 0;
    constexpr int trials = 2000;
    for (int trial = 0; trial < trials; ++trial) {
        Json result = samples[trial % 2];
        const Json leaves = result.flatten();
        Json::json_pointer place(std::next(leaves.begin(), random() % leaves.size()).key());
        if (random() % 3 == 0) place = place.parent_pointer();
        if (result[place] == coinbase) {
            std::string cut = coinbase.substr(0, 2 + 2 * (random() % (coinbase.size() / 2)));
            cut[random() % cut.size()] = "01f"[random() % 3];
            result[place] = cut;
        } else {
            result[place] = strangers[random() % strangers.size()];
        }
        const solo::Fault fault = fault_of([&] {
            const solo::JobPointer job = job_from(result);
            EXPECT_GT(solo::block_hex({job, pow::Bytes(job->extranonce.free_bytes)}).size(), 240);
        });
        refused += fault.kind == Kind::refusal ? 1 : 0;
    }
    EXPECT_GT(refused, trials / 3);
    EXPECT_LT(refused, trials * 9 / 10);
}

TEST(Solo, TellsAFaultThatMayPassFromOneThatWillNot) {
    const auto kind = [](long status, const std::string& body) {
        return fault_of([&] { solo::read_result("m", status, body, {}); }).kind;
    };
    const auto error = [](int code) { return Json{{"error", {{"code", code}, {"message", "m"}}}}.dump(); };
    for (const int code : {-9, -10, -28}) EXPECT_EQ(kind(500, error(code)), Kind::away);
    EXPECT_EQ(kind(500, error(-8)), Kind::refusal);
    EXPECT_EQ(kind(404, error(-32601)), Kind::unknown_method);
    EXPECT_EQ(kind(401, ""), Kind::login);
    EXPECT_EQ(kind(404, "<html>"), Kind::refusal);
    for (const char* body : {"", "<html>", "[]", "{\"result\": \"\xff\"}"})
        EXPECT_EQ(kind(200, body), Kind::away);
    EXPECT_EQ(kind(502, "<html>"), Kind::away);
    EXPECT_EQ(solo::read_result("m", 200, R"({"result": null, "error": null})", {}), nullptr);
}

TEST(Merkle, TheCoinbasesBranchLeadsToTheRootOfTheWholeTree) {
    std::mt19937 random(12);
    const pow::Bytes coinbase = random_bytes(random, 90);
    std::vector<pow::Hash256> others;
    for (; others.size() < 35; others.push_back(algo::bitcoin::sha256d(random_bytes(random, 8)))) {
        std::deque level(others.begin(), others.end());
        level.push_front(algo::bitcoin::sha256d(coinbase));
        while (level.size() > 1) {
            if (level.size() % 2 != 0) level.push_back(level.back());
            for (size_t pairs = level.size() / 2; pairs > 0; --pairs) {
                level.push_back(algo::bitcoin::sha256d(bytes(pow::to_hex(level[0]) + pow::to_hex(level[1]))));
                level.erase(level.begin(), level.begin() + 2);
            }
        }
        EXPECT_EQ(algo::bitcoin::merkle_root({}, coinbase, algo::bitcoin::coinbase_branch({}, others)),
                  level[0])
            << others.size();
    }
}

}  // namespace
}  // namespace adit::test
