#include <gmock/gmock.h>

#include <random>

#include "api/ccminer_reply.hpp"
#include "config/import.hpp"
#include "platform/json.hpp"
#include "platform/text.hpp"

namespace adit::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

const rig::Snapshot ccminer_rig{.version = "0.1.0",
                                .uptime_s = 120.4,
                                .algo = "quark",
                                .rate = 31'234'567,
                                .accepted = 9,
                                .rejected = 1,
                                .pools = {{.name = "home",
                                           .url = "http://node:9332",
                                           .user = "rpc",
                                           .algo = "x11",
                                           .state = "down",
                                           .accepted = 2},
                                          {.name = "spare",
                                           .url = "stratum+tcp://a:1",
                                           .user = "me.rig",
                                           .algo = "quark",
                                           .state = "mining",
                                           .difficulty = 0.5,
                                           .accepted = 7,
                                           .rejected = 1,
                                           .disconnects = 3,
                                           .mined_s = 100,
                                           .reply_ms = 41.2,
                                           .last_accepted_s = 6}},
                                .devices = {{.index = 2,
                                             .name = "RTX 3070",
                                             .pci = "0000:0a:00.0",
                                             .architecture = 86,
                                             .memory_mib = 8192,
                                             .rate = 65.43,
                                             .accepted = 9,
                                             .rejected = 1,
                                             .wrong = 4,
                                             .batch = 1 << 20,
                                             .temp_c = 61,
                                             .watts = 120.5,
                                             .efficiency = 250,
                                             .fan_percent = 45,
                                             .core_clock_mhz = 1500,
                                             .memory_clock_mhz = 7000,
                                             .power_limit_w = 130},
                                            {.index = 3, .name = "unread"}}};

std::string reply_to(std::string_view request) {
    return api::ccminer_reply(request, ccminer_rig, 1234);
}

TEST(CcminerApi, GivesItsFieldsInItsOrderAndUnits) {
    EXPECT_EQ(reply_to("summary"),
              "NAME=adit;VER=0.1.0;API=1.9;ALGO=quark;GPUS=2;KHS=31234.57;SOLV=2;ACC=9;REJ=1;ACCMN=4.485;"
              "DIFF=0.500000;NETKHS=0;POOLS=2;WAIT=0;UPTIME=120;TS=1234|\0"s);
    EXPECT_EQ(
        reply_to("threads"),
        "GPU=2;BUS=10;CARD=RTX 3070;TEMP=61.0;POWER=120500;FAN=45;RPM=0;FREQ=1500;MEMFREQ=7000;GPUF=1500;"
        "MEMF=7000;KHS=0.06543;KHW=0.25000;PLIM=130000;ACC=9;REJ=1;HWF=4;I=20.0;THR=1048576|"
        "GPU=3;BUS=-1;CARD=unread;TEMP=0.0;POWER=0;FAN=0;RPM=0;FREQ=0;MEMFREQ=0;GPUF=0;MEMF=0;KHS=0.00000;"
        "KHW=0.00000;PLIM=0;ACC=0;REJ=0;HWF=0;I=0.0;THR=0|\0"s);
    EXPECT_EQ(reply_to("pool"),
              "POOL=spare;ALGO=quark;URL=stratum+tcp://a:1;USER=me.rig;SOLV=0;ACC=7;REJ=1;STALE=0;H=0;JOB=;"
              "DIFF=0.500000;BEST=0.000000;N2SZ=0;N2=;PING=41;DISCO=3;WAIT=0;UPTIME=100;LAST=6|\0"s);
    EXPECT_THAT(reply_to("pool|0|"),
                testing::StartsWith("POOL=home;ALGO=x11;URL=http://node:9332;USER=;SOLV=2;"));
    EXPECT_THAT(
        platform::split(reply_to("hwinfo"), '|'),
        ElementsAre(
            "GPU=2;BUS=10;CARD=RTX 3070;SM=860;MEM=8192;TEMP=61.0;FAN=45;RPM=0;FREQ=1500;MEMFREQ=7000;"
            "GPUF=1500;MEMF=7000;PST=;POWER=120500;PLIM=130000;VID=10de;PID=0;NVML=2;NVAPI=-1;SN=;BIOS=",
            testing::StartsWith("GPU=3;"),
            testing::MatchesRegex("OS=linux .+;NVDRIVER=;CPUS=[1-9][0-9]*;CPUTEMP=0;CPUFREQ=0"), "\0"s));
}

TEST(CcminerApi, ReadsARequestAsClientsSendIt) {
    for (const std::string& request :
         {"summary\n"s, "summary\r\n"s, "summary|"s, "summary||"s, " SUMMARY\0"s}) {
        EXPECT_TRUE(api::is_whole_ccminer_request(request));
        EXPECT_EQ(reply_to(request), reply_to("summary"));
    }
    for (const char* start : {"", "s", "summar", "h"})
        EXPECT_FALSE(api::is_whole_ccminer_request(start)) << start;
    for (const char* other : {"quit", "switchpool|1|", "seturl|x|", "summary2", "summ\n", "\xff"}) {
        EXPECT_TRUE(api::is_whole_ccminer_request(other)) << other;
        EXPECT_EQ(reply_to(other), "") << other;
    }
    EXPECT_EQ(reply_to("pool|3|"), reply_to("pool|1|"));
    for (const char* request : {"pool|", "pool|-1|", "pool|x|", "pool|99999999999999999999999|"})
        EXPECT_EQ(reply_to(request), reply_to("pool")) << request;
}

std::string awkward_text(std::mt19937& random, std::initializer_list<std::string_view> pieces) {
    std::string text = "a";
    for (int i = 0; i < 8; ++i) text += pieces.begin()[random() % pieces.size()];
    return text + "z";
}

TEST(CcminerApi, NoNameAddsAFieldARecordOrMarkup) {
    std::mt19937 random(11);
    const auto structure = [](std::string reply) {
        std::erase_if(reply, [](char byte) { return (";|=<>\n\0"s).find(byte) == std::string::npos; });
        return reply;
    };
    for (int trial = 0; trial < 100; ++trial) {
        rig::Snapshot rig = ccminer_rig;
        rig.pools[1].name = rig.pools[1].user = rig.pools[1].url = rig.devices[0].name =
            awkward_text(random, {";", "|", "TEMP=9", "<b>", "\n", {"\0", 1}, "\xff"});
        for (const char* request : {"summary", "threads", "pool", "hwinfo"})
            EXPECT_EQ(structure(api::ccminer_reply(request, rig, 0)), structure(reply_to(request)));
    }
}

config::Config imported_config(const std::string& json) {
    return config::parse(config::import_ccminer(json, "ccminer.conf").toml, "adit.toml");
}

std::string import_fault(const std::string& json) {
    try {
        config::import_ccminer(json, "ccminer.conf");
        return "no fault";
    } catch (const config::Error& error) {
        return error.what();
    }
}

const std::string ccminer_conf = R"({
    "_note": "two pools, and two that cannot be used",
    "pools": [
        {"name": "main", "url": "stratum+tcp://a.example:1", "user": "me.rig", "pass": "topsecret", "time-limit": 60},
        {"url": "stratum+tcp://b.example:2", "disabled": true},
        {"url": "stratum+tcp://c.example:3", "algo": "lbry"},
        {"url": "rpc:p@ss@127.0.0.1:9332", "algo": "scrypt", "disabled": false}
    ],
    "algo": "lyra2", "coinbase-addr": "Laddress", "diff-multiplier": 4, "no-extranonce": true,
    "devices": "3,1,1", "plimit": "150W,140", "max-temp": 80, "intensity": 21.5,
    "timeout": 60, "proxy": "proxy.example:8080", "api-bind": "0.0.0.0",
    "retries": -1, "quiet": false, "colour": true
})";

TEST(Import, CarriesOverWhatItCanAndListsTheRest) {
    const config::Config expected = config::parse(R"(
        [[pool]]
        name = "main"
        url = "stratum+tcp://a.example:1"
        user = "me.rig"
        password = "topsecret"
        algo = "lyra2re"
        difficulty_factor = 0.25
        extranonce_subscribe = false
        [[pool]]
        url = "http://127.0.0.1:9332"
        user = "rpc"
        password = "p@ss"
        algo = "scrypt"
        address = "Laddress"
        [rig]
        devices = [3, 1]
        [network]
        job_timeout_s = 60
        proxy = "http://proxy.example:8080"
        [[gpu]]
        stop_temp_c = 80
        [[gpu]]
        match = 3
        power_limit_w = 150
        [[gpu]]
        match = 1
        power_limit_w = 140
        [api]
        ccminer_listen = "0.0.0.0:4068")",
                                                  "adit.toml");
    const config::Config config = imported_config(ccminer_conf);
    EXPECT_THAT(config::changed_sections(expected, config), ElementsAre());
    EXPECT_THAT(config.warnings, ElementsAre());
    EXPECT_THAT(
        config::import_ccminer(ccminer_conf, "c").warnings,
        ElementsAre("c: intensity: has no key here; give --intensity to 'adit run'",
                    HasSubstr("c: retries: has no effect here; adit never gives up"),
                    "c: colour: is no option of ccminer 2.3",
                    HasSubstr("c: pools[0].time-limit: has no effect here"),
                    HasSubstr("c: pools[1].url: this pool is disabled"),
                    HasSubstr("c: pools[2].url: this pool is left out, as adit lacks its algorithm")));
}

TEST(Import, TakesAFileAsPeopleSaveIt) {
    const std::string clean =
        R"({"url": "stratum+tcp://a:1", "user": "me", "algo": "x11", "devices": "0,1", "timeout": 9})";
    const std::string typed =
        "\ufeff{\r\n// mine\r\n\"URL\":\u00a0\" Stratum+TCP://A:1 \", \" User\": \"me \", \"algo\": "
        "\"X11\",\r\n"
        "\"devices\": [0, 1], \"timeout\": \" 9\", \"proxy\": null, \"no-extranonce\": \"False\"}\r\n";
    EXPECT_THAT(config::changed_sections(imported_config(clean), imported_config(typed)), ElementsAre());
    EXPECT_THAT(config::import_ccminer(typed, "c").warnings, ElementsAre());
}

TEST(Import, SaysWhatHasToBeAdded) {
    EXPECT_THAT(config::import_ccminer(R"({"devices": "gtx970", "plimit": 100})", "c").warnings,
                ElementsAre(HasSubstr("devices: is no list of numbers"), HasSubstr("has no pool"),
                            HasSubstr("plimit: is left out")));
    EXPECT_THAT(config::import_ccminer(R"({"url": "a:1"})", "c").warnings,
                ElementsAre(HasSubstr("has no algo"), HasSubstr("has no user")));
}

TEST(Import, RefusesABrokenFileWithItsPlace) {
    std::string many_pools = R"({"pools": [{"url": "a:1"})";
    for (int i = 0; i < 32; ++i) many_pools += R"(, {"url": "a:1"})";
    const std::pair<std::string, const char*> cases[] = {
        {"", "ccminer.conf:1: not JSON: unexpected end of input"},
        {"{\n\"user\": \"me\"\n\"pass\": \"topsecret\"}",
         "ccminer.conf:3: not JSON: unexpected string literal"},
        {"{\n\"pass\": \"topsecret\n}", "ccminer.conf:2: not JSON: invalid string"},
        {"{\"pass\": \"topsecret\",\n}", "ccminer.conf:2: not JSON: unexpected '}'"},
        {"{\"user\": \"caf\xe9\"}", "save the file as UTF-8"},
        {"\xff\xfe{\0}\0"s, "save the file as UTF-8"},
        {"[]", "must be one JSON object"},
        {R"({"pools": {}})", "ccminer.conf: pools: must be a list of objects"},
        {R"({"pools": [{"url": "a:1"}, {}]})", "ccminer.conf: pools[1].url: is missing"},
        {R"({"pools": [{"url": "stratum+tcp://me:topsecret@a"}]})", "pools[0].url: has no port"},
        {R"({"url": "a:1", "algo": "lbry"})", "ccminer.conf: algo: unknown algorithm 'lbry'"},
        {R"({"userpass": "topsecret"})", "userpass: must look like USER:PASSWORD"},
        {R"({"user": "a\nb"})", "user: holds a control character"},
        {R"({"user": {}})", "user: must be text"},
        {R"({"user": "a", "USER": "b"})", "USER: is also there in another spelling"},
        {R"({"timeout": "soon"})", "timeout: must be a number from 1"},
        {R"({"timeout": 1e999})", "too large"},
        {R"({"max-temp": 70, "resume-temp": 75})", "resume-temp: must be below max-temp"},
        {R"({"quiet": "perhaps"})", "quiet: must be true or false"},
        {R"({"proxy": "socks4://me:topsecret@a:1"})", "proxy: must start with socks5h://"},
        {R"({"api-bind": "rig01:4068"})", "api-bind: give an IP address"},
        {many_pools + "]}", "32 pools at most"},
        {std::string(60'000, '['), "is nested more than 8 deep"},
        {std::string(70'000, ' '), "is larger than 64 KB"}};
    for (const auto& [text, expected] : cases) {
        EXPECT_THAT(import_fault(text), testing::AllOf(HasSubstr(expected), testing::Not(HasSubstr("tops"))))
            << text.substr(0, 100);
    }
}

TEST(Import, AnyLoginComesThroughUnchanged) {
    std::mt19937 random(12);
    for (int trial = 0; trial < 100; ++trial) {
        const std::string user = awkward_text(random, {"\"", "'", "\\", "#", "]", " ", "é", "😀", "\x7f"});
        const std::string password = awkward_text(random, {"\"", "'''", "\\", "\n[rig]\n", "\t", {"\0", 1}});
        const nlohmann::json file = {
            {"url", "stratum+tcp://a:1"}, {"algo", "x11"}, {"user", user}, {"pass", password}};
        const pool::Settings pool = imported_config(file.dump()).pools.at(0);
        EXPECT_EQ(pool.user, user);
        EXPECT_EQ(pool.password, password);
    }
}

TEST(Import, AMangledFileIsRefusedOrGivesAValidConfig) {
    std::mt19937 random(13);
    const std::string_view alphabet = "[]{}\":,.\\/ 09e-@a\xff";
    const config::Flags login{.algorithm = "x11", .user = "me"};
    int valid = 0;
    for (int trial = 0; trial < 400; ++trial) {
        std::string text = ccminer_conf;
        text[random() % text.size()] = alphabet[random() % alphabet.size()];
        if (const std::string fault = import_fault(text); fault != "no fault") {
            EXPECT_THAT(fault, testing::StartsWith("ccminer.conf:"));
        } else if (const std::string toml = config::import_ccminer(text, "c").toml;
                   toml.find("[[pool]]") != std::string::npos) {
            EXPECT_NO_THROW(config::parse(toml, "adit.toml", login)) << toml;
            ++valid;
        }
    }
    EXPECT_GT(valid, 50);
}

}  // namespace
}  // namespace adit::test
