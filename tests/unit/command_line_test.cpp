// Lines that were written for other miners.
#include "config/command_line.hpp"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "config/config.hpp"
#include "config/line_flags.hpp"
#include "platform/text.hpp"

namespace adit::test {
namespace {

using testing::HasSubstr;
using LineCases = std::vector<std::pair<std::string, std::string>>;

config::TranslatedLine translated_words(const std::string& line) {
    return config::translate_line(platform::split(line, ' '));
}

/// adit's own line, or the error.
std::string own_line(const std::string& line) {
    try {
        std::string words;
        for (const std::string& word : translated_words(line).arguments)
            words += (words.empty() ? "" : " ") + word;
        return words;
    } catch (const config::Error& error) {
        return std::string("error: ") + error.what();
    }
}

void expect_own_lines(const LineCases& cases) {
    for (const auto& [line, expected] : cases) EXPECT_EQ(own_line(line), expected) << line;
}

void expect_refusals(const LineCases& cases) {
    for (const auto& [line, complaint] : cases) {
        EXPECT_THAT(own_line(line), testing::AllOf(testing::StartsWith("error: "), HasSubstr(complaint),
                                                   testing::Not(HasSubstr("s3cret"))))
            << line;
    }
}

TEST(CommandLine, MakesAWholeUrlOfEachFormOfAddress) {
    const LineCases cases = {
        {"-o a.example:1", "stratum+tcp://a.example:1"},
        {"--pool=[::1]:1", "stratum+tcp://[::1]:1"},
        {"--server [::1] --port 01", "stratum+tcp://[::1]:1"},
        {"--port 1 --server a --ssl 1", "stratum+ssl://a:1"},
        {"--server ssl://a:1 --port 1", "stratum+ssl://a:1"},
        {"--pool a:1 --tls", "stratum+ssl://a:1"},
        {"--pool stratum+tcp://a:1 --TLS On", "stratum+ssl://a:1"},
        {"--pool a:1 --tls=false", "stratum+tcp://a:1"},
        {"--pool STRATUM+TLS://a:1 --tls off", "stratum+ssl://a:1"},
        {"--url tcp://a:1", "stratum+tcp://a:1"},
        {"--url ssl+stratum2://a:1", "stratum2+ssl://a:1"},
        {"-o [1]ethproxy+tcp://a:1", "ethproxy+tcp://a:1"},
        {"--pool a:1 --ethstratum ETHV1", "ethstratum+tcp://a:1"},
        {"--server a:1 --proto proxy", "ethproxy+tcp://a:1"},
        {"--pool stratum2+tcp://a:1 --esm 2", "stratum2+tcp://a:1"},
        {"-ohttp://a:1/b,c;d@e", "http://a:1/b,c;d@e"},
        {"\u2013pool a:1 \u2014tls on", "stratum+ssl://a:1"},
        {"\u2013o a:1\r", "stratum+tcp://a:1"},
    };
    for (const auto& [line, url] : cases) EXPECT_EQ(own_line(line), "--url " + url) << line;
    EXPECT_THAT(config::translate_line({"--pool\u00a0a:1", "-u", "U\u00a0--tls"}).arguments,
                testing::ElementsAre("--url", "stratum+ssl://a:1", "--user", "U"));
}

TEST(CommandLine, GivesEachBackupPoolItsOwn) {
    const std::string two = "--url stratum+tcp://a:1 --url stratum+tcp://b:2 ";
    const std::string first_secure = "--url stratum+ssl://a:1 --url stratum+tcp://b:2 ";
    expect_own_lines({
        {"-o a:1 -o b:2 -u U -p P", two + "--user U --pass P"},
        {"-o a:1 -u U -p P -w r -o b:2 -u V -p Q -w r",
         "--worker r " + two + "--user U --user V --pass P --pass Q"},
        {"-o a:1 -u U -o1 b:2", two + "--user U"},
        {"-u1 V -p1 Q -o1 b:2 -o a:1 -u U", two + "--user U --user V --pass x --pass Q"},
        {"-o a:1 -u U -o2 c:3 -u2 W -o1 b:2", two + "--url stratum+tcp://c:3 --user U --user U --user W"},
        {"--server a --port 1 --user U --server b --port 2 --user V", two + "--user U --user V"},
        {"--server a --port 1 --ssl 1 --user U --server b:2 --user U", first_secure + "--user U"},
        {"--ssl 1 --server a:1 --ssl 0 --server b:2 --user U", first_secure + "--user U"},
        {"--pool a:1,b:2 --wallet U,V --password c=1,d#!!Q --tls true,false",
         first_secure + "--user U --user V --pass c=1,d! --pass Q"},
        {"--pool a:1,b:2 --wallet U --password c=1,d=2", two + "--user U --pass c=1,d=2"},
        {"--url U:P@a:1 --url V@b:2", two + "--user U --user V --pass P --pass x"},
        {"--url U@a:1 --url b:2 --user V --pass P", two + "--user U --user V --pass P"},
        {"-o a:1 -p P -o b:2 -o c:3 -p R -u U",
         two + "--url stratum+tcp://c:3 --user U --pass P --pass x --pass R"},
    });
    EXPECT_THAT(translated_words("-o a:1 -w r -o b:2 -w s").warnings,
                testing::ElementsAre(HasSubstr("one name")));
}

TEST(CommandLine, KeepsAWalletWholeInAnAddress) {
    const LineCases cases = {{"cfx:aa.rig", "cfx:aa.rig"},
                             {"solo:karlsen:qq.rig:d=4:x", "solo:karlsen:qq.rig --pass d=4:x"},
                             {"t1.rig/me@example.org", "t1.rig/me@example.org"},
                             {"t1.rig/me%40example.org:p@ss", "t1.rig/me@example.org --pass p@ss"}};
    for (const auto& [login, flags] : cases)
        EXPECT_EQ(own_line("--url=ssl://" + login + "@a:1"), "--url stratum+ssl://a:1 --user " + flags);
}

TEST(CommandLine, TakesTheOtherUsualFlags) {
    expect_own_lines({
        {"--algorithm KawPow --coin [1]XNA", "--algo kawpow --coin xna"},
        {"--par=144,5 --pers=BgoldPoW", "--pers=BgoldPoW --algo 144_5"},
        {"--coin AUTO192_7", "--algo 192_7"},
        {"-a xel/v3 -a XEL/V3", "--algo xel/v3"},
        {"--devices 0 2 -cd 4,5", "--devices 0 --devices 2 --devices 4,5"},
        {"--devices ALL --cuda 1 --opencl 1 --dualmode none --tmode edge --tor 0", ""},
        {"--devices NVIDIA", "--backend cuda"},
        {"--opencl 0 --backend cpu", "--backend cpu"},
        {"--apiport 8020", "--api-port 8020"},
        {"--apihost :: --apiport 8020", "--api-port [::]:8020"},
        {"--api-bind-http 0.0.0.0:4067", "--api-port 0.0.0.0:4067"},
        {"--api-enable", "--api-port 21550"},
        {"--api-enable --api-port 1", "--api-port 1"},
        {"--logfile a.log", "--log-file a.log"},
        {"--templimit 80 80", "--max-temp 80"},
        {"--templimit=80C --tstart 60", "--max-temp 80 --resume-temp 60"},
        {"--temp-limit tc[60-70]", "--resume-temp 60 --max-temp 70"},
        {"--socks5 me:pw@a:1", "--proxy socks5h://me:pw@a:1"},
        {"--list_devices", "--ndevs"},
        {"--tls on --proto proxy -u U", "--user U --tls --dialect eth_proxy"},
        {"-k 0 1 2", "-k 0"},
    });
    const config::TranslatedLine line =
        translated_words("--lhr-tune -1 --dag_mode 0 1 --no-strict-ssl --ocX -q");
    EXPECT_THAT(line.arguments, testing::ElementsAre("-q"));
    EXPECT_THAT(line.warnings,
                testing::ElementsAre("--lhr-tune: has no effect here", "--dag_mode: has no effect here",
                                     HasSubstr("tls_pin"), HasSubstr("--ocX")));
}

TEST(CommandLine, LeavesAditsFlagsTheirMeaning) {
    for (const char* line :
         {"-s 5 -t 2 -l 48x32 -i 20 -v 3 -n -r -1 -c absent.toml", "-cd", "--proxy a:1 --diff-factor 2",
          "--api-bind 127.0.0.1:5000 --plimit 100,0 --mem-clock -500 --no-such-flag 1"})
        EXPECT_EQ(own_line(line), line);
    expect_own_lines({
        {"-p1 -q", "-q --pass 1"},
        {"-p --tls", "--pass --tls"},
        {"-p [1]a!b#;c,d", "--pass [1]a!b#;c,d"},
        {"-p c=RVN,d=0.5:1 -w 1", "--worker 1 --pass c=RVN,d=0.5:1"},
        {"-o a:1 -p b.example:2 -u U,V", "--url stratum+tcp://a:1 --user U,V --pass b.example:2"},
        {"--pass b.example:2", "--pass b.example:2"},
    });
}

TEST(CommandLine, RefusesAditsFlagsInAnotherMinersSense) {
    expect_refusals({
        {"-a ETCHASH -p s3cret.example:4444 -u U", "write --pool"},
        {"-p stratum+tcp://a:1 -u U", "write --pool"},
        {"-p a.example --port 1", "write --pool"},
        {"--pool a:1 -p b.example:2", "write --pool"},
        {"-s a.example -n 1 -u U", "write --server. Also -n: "},
        {"--server a -n 1", "write --port"},
        {"-c ETC --pool a:1", "write --coin"},
        {"--server a:1 -c 0", "--color"},
        {"--server a:1 -w 0", "--watchdog"},
        {"-t 75 80", "write --templimit"},
        {"-l miner.log", "write --log-file"},
        {"-l a.example:1", "write --server"},
        {"--intensity=100", "percent"},
        {"-v", "adit --version"},
        {"-P stratum://U:s3cret@a:1", "write --url"},
        {"--benchmark ETCHASH", "adit bench"},
        {"--wallet U --diff-factor 2", "write --diff-multiplier"},
        {"--server a:1 --proxy me:s3cret@b:2", "socks5h://"},
    });
    EXPECT_THROW(config::translate_line({"--proxy", "a:1"}, true), config::Error);
}

TEST(CommandLine, NeverGuessesAtClocks) {
    expect_refusals({
        {"--cclock -200", "core_offset_mhz or core_clock_mhz"},
        {"--mclock 1000 0", "memory_offset_mhz or memory_clock_mhz"},
        {"--pl 0", "power_limit_w"},
        {"--lock_cclock 1200", "core_clock_mhz"},
        {"--mclk 810", "memory_clock_mhz"},
        {"--coff +100 --moff 1400", "core_offset_mhz in [[gpu]]. Also --moff"},
        {"--fan t:67", "fan_percent or target_temp_c"},
        {"--templimit 80 70", "stop_temp_c"},
        {"--templimit=194F", "stop_temp_c"},
        {"--temp-limit tc[60-70]tm[105-115]", "stop_memory_temp_c"},
        {"--tstop 100 --tmode memory", "stop_memory_temp_c"},
        {"-tm 100", "stop_memory_temp_c"},
    });
}

TEST(CommandLine, NeverDropsWhatChangesTheWorkOrThePay) {
    expect_refusals({
        {"-a etchash --dual-algo blake3 --url2 b:2 --user2 V --pass2 s3cret", "dual mining"},
        {"-o a:1 --url2 b:2", "for a backup pool, repeat -o"},
        {"-a etchash+zil", "dual mining"},
        {"--algorithm fishhash --pool a:1 --algorithm qhash --pool b:2", "dual mining"},
        {"--pool a:1;b:2", "dual mining"},
        {"-o [1]a:1 -o [2]b:2", "dual mining"},
        {"--coin etc+zil", "dual mining"},
        {"--dualmode SHA3XDUAL", "dual mining"},
        {"--maintenance_fee 20", "pays nobody"},
        {"--tor 1", "socks5h://"},
        {"--cuda 0", "choose the cards"},
        {"--devices AMD", "maker's name"},
        {"--url U:s3cret@a:1 --user V", "--user: differs"},
        {"-o a:1 -u U -o b:2 -o c:3 -u W", "pool 2 has no user"},
        {"-o a:1 -u U -u V", "-u: give it once, or once for each -o"},
        {"-o1 b:2", "give the main one"},
        {"-o a:1 -u1 V", "-u1: there is no -o1"},
        {"-o a:1 -o1 b:2 -o1 c:3", "twice"},
        {"--server a:1 --port 2", "--port: differs"},
        {"--server a --port 70000", "--port: must be a number"},
        {"--port 1", "--server"},
        {"--pool a:1 --tls maybe", "--tls: must be on or off"},
        {"-o ethproxy+tcp://a:1 --proto stratum", "--proto: differs"},
        {"-o a:1 --coinbase-addr A", "http://"},
        {"--pool", "--pool: needs a value"},
        {"--pool " + std::string(32, ','), "32 pools at most"},
        {std::string(1000, ' '), "1000 arguments at most"},
    });
}

TEST(CommandLine, NamesEachSecretAsItWasTyped) {
    const auto line = translated_words(
        "--url=U:1@a:1 --url b:2 -u V -o1 HTTP://c/key -p1 2 --socks5 u:3@d:4 --api-key 4 --password 5!6");
    EXPECT_THAT(line.secrets,
                testing::UnorderedElementsAre("U:1@a:1", "HTTP://c/key", "2", "u:3@d:4", "4", "5!6"));
    EXPECT_THAT(translated_words("-o http://a/key --tls").secrets, testing::ElementsAre("http://a/key"));
}

TEST(CommandLine, IsSplitAsInAScript) {
    EXPECT_THAT(config::split_into_arguments(" -u\u00a0\"a 'b\" \\\r\n --pass='c d'e ^\n-w '' C:\\$f"),
                testing::ElementsAre("-u", "a 'b", "--pass=c de", "-w", "", "C:\\$f"));
    EXPECT_THROW(config::split_into_arguments("-p 'open"), config::Error);
}

std::vector<std::string> listed_flag_names() {
    std::vector<std::string> names;
    for (const config::FlagGroup& group : config::flag_groups())
        std::ranges::copy(platform::split(group.names, ' '), std::back_inserter(names));
    return names;
}

TEST(CommandLine, ListsEachFlagOnceAndAsItIsLookedUp) {
    std::set<std::string> seen;
    for (const std::string& name : listed_flag_names()) {
        EXPECT_TRUE(seen.insert(name).second) << name;
        EXPECT_NE(config::cut_into_flags({name, "1"}).at(0).role, config::FlagRole::unlisted) << name;
    }
}

TEST(CommandLine, RefusesOrTranslatesAnyLineAndItsOwnStaysAsItIs) {
    const std::vector<std::string> flags = {"-o",       "-o",     "--pool", "-o1",   "-u",     "-u1",
                                            "--wallet", "--pass", "-p1",    "--tls", "--port", "--esm",
                                            "-a",       "--tl",   "-w",     "--api", "-d"};
    const std::vector<std::string> values = {"a:1", "b", "U:P@c:3", "a:1,b:2", "1", "on",
                                             "",    "[", "ssl://",  "tc[",     "#", "@"};
    std::mt19937 random(1);
    int translated = 0;
    for (int round = 0; round < 300; ++round) {
        std::vector<std::string> line;
        for (size_t count = random() % 5; count > 0; --count)
            line.insert(line.end(), {flags[random() % flags.size()], values[random() % values.size()]});
        std::vector<std::string> own;
        try {
            own = config::translate_line(line).arguments;
        } catch (const config::Error&) {
            continue;
        }
        ++translated;
        EXPECT_THAT(config::translate_line(own).arguments, testing::UnorderedElementsAreArray(own));
    }
    EXPECT_GT(translated, 60);
}

}  // namespace
}  // namespace adit::test
