#include "config/pool_swap.hpp"

#include <gmock/gmock.h>

#include <random>

#include "config/config.hpp"

namespace adit::test {
namespace {

std::string swapped(const std::string& config, const std::string& pools) {
    return config::PoolSwap({config, "adit.toml"}, {pools, "pools.toml"}).text();
}

TEST(PoolSwap, ChangesThePoolsAndNoOtherByte) {
    const std::string one = "[[pool]]\nurl = 'x'\n";
    const std::string two = "[[pool]]\nurl = 'y'\n";
    const std::array<std::string, 3> cases[] = {
        {"", one, one},
        {"[rig]", one, "[rig]\n" + one},
        {"# top\n[[Pool]] # old\n# inside\nurl = 'a' # beside\n\n# cards\n[[gpu]]",
         "# not taken\n[[pool]]\nurl = 'x'", "# top\n" + one + "\n# cards\n[[gpu]]"},
        {"\ufeff[pool]\r\nurl = 'a'\r\n[rig]\r\n", one + two,
         "\ufeff[[pool]]\r\nurl = 'x'\r\n\r\n[[pool]]\r\nurl = 'y'\r\n[rig]\r\n"},
        {"[[pool]]\nurl = 'a'\n", "\ufeff[[pool]]\r\n# kept\r\nurl = 'x'\r\n",
         "[[pool]]\n# kept\nurl = 'x'\n"},
        {"[[pool]]\n[rig]\n# backup\n[[pool]]\n\n[[pool]]\n\n[api]\n", one + two,
         one + "[rig]\n# backup\n" + two + "\n[api]\n"},
        {"pool = [\n  {url = 'a'}, # first\n]\nrig.name = 'r'\n# cards\n[[gpu]]\n", one,
         "rig.name = 'r'\n" + one + "# cards\n[[gpu]]\n"},
        {"pool.url = 'a'\nrig = {}\n# stays\n'pool'.user = 'u'\n", one, "rig = {}\n# stays\n" + one},
        {"[rig]\nname = '''\n[[pool]]\n'''\n[[pool]]\npassword = \"\"\"\n[api]\n# \"\"\"\n", one,
         "[rig]\nname = '''\n[[pool]]\n'''\n" + one},
        {"[rig]\n[[pool]]\n", "pool = [{url = 'x'}, {url = 'y'}]",
         "[rig]\n[[pool]]\nurl = \"x\"\n\n[[pool]]\nurl = \"y\"\n"},
        {"[[pool]]\nurl=\"x\" # the same", one, "[[pool]]\nurl=\"x\" # the same"}};
    for (const auto& [config, pools, expected] : cases) EXPECT_EQ(swapped(config, pools), expected) << config;
}

TEST(PoolSwap, NamesTheFileThatIsAtFault) {
    const std::string good = "[[pool]]\nurl = 'x'\n";
    const std::array<std::string, 3> cases[] = {
        {good, "", "pools.toml: has no pool"},
        {good, "pool = []\n[rig]", "pools.toml: has no pool"},
        {good, "pool = 'x'", "pools.toml: has no pool"},
        {good, good + "[[pools]]", "pools.toml:3: pools: unknown key; did you mean 'pool'?"},
        {good, good + "user = me", "pools.toml:3: user: "},
        {good, std::string(70'000, '#'), "pools.toml: is larger than 64 KB"},
        {good, std::string(3000, '.'), "pools.toml: holds more than 2000 dots"},
        {good + "#" + std::string(40'000, ' '), good + "user = '" + std::string(40'000, 'u') + "'",
         "adit.toml: is larger than 64 KB"},
        {"[rig\n", good, "adit.toml:1: "}};
    for (const auto& each : cases) {
        EXPECT_THAT([&] { swapped(each[0], each[1]); },
                    testing::ThrowsMessage<config::Error>(testing::StartsWith(each[2])));
    }

    const config::PoolSwap swap({"[rig]\n[[pool]]\n[[gpu]]\n", "adit.toml"},
                                {"[api]\n[[gpu]]\n" + good, "pools.toml"});
    EXPECT_THAT(swap.unused_sections(), testing::ElementsAre("api", "gpu"));
    EXPECT_EQ(swap.at_its_source("./adit.toml:3: pool.url: a: b"), "pools.toml:4: pool.url: a: b");
    EXPECT_EQ(swap.at_its_source("adit.toml:4: gpu: c"), "adit.toml:3: gpu: c");
    EXPECT_EQ(swap.at_its_source("--coin: d"), "--coin: d");
}

/// A config in pieces, of which it is known which belong to pools.
class WrittenConfig {
public:
    explicit WrittenConfig(unsigned seed) : random_(seed), line_end_(pick({"\n", "\r\n"})) {
        text = pick({"", "\ufeff"});
        add_remarks();
        std::vector<std::string> sections = {
            "[rig]\nname = \"\"\"\nréseau [[pool]]\"\"\"", "[[gpu]]\nmatch = [\n  0, # [[pool]]\n  1,\n]",
            "  [ watchdog ] # [[pool]]\nreset_command = '''\n[[pool]] ; true'''",
            "[Network]\n\nfailback_s\u00a0= 5"};
        const size_t count = 1 + random_() % 3;
        if (random_() % 4 == 0) {
            std::string list = "pool = [";
            for (size_t i = 0; i < count; ++i) list += "\n  {" + keys(", ") + "}, # [rig]";
            add(list + "\n]", true);
            if (random_() % 2 == 0) add("power.cap_w = 900", false);
        } else {
            const std::string header = count == 1 ? pick({"[pool]", "[[pool]]"})
                                                  : pick({"[[pool]]", "\t[[ Pool ]]", "[['pool']] # é"});
            sections.insert(sections.end(), count, header);
        }
        std::shuffle(sections.begin(), sections.end(), random_);
        for (const std::string& section : sections) {
            const bool is_pool = section.find('\n') == std::string::npos;
            add(is_pool ? section + "\n" + keys(pick({"\n", "\n\n# [api]\n"})) : section, is_pool);
        }
        if (random_() % 2 == 0) text.resize(text.size() - line_end_.size());
    }

    std::string text;
    std::string rest;  ///< The lines of `text` that are no pool's.

private:
    std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

    std::string keys(const std::string& separator) {
        return "url = 'stratum+tcp://pool.example:" + std::to_string(1 + random_() % 60'000) + "'" +
               separator + "user = 'ü'" + separator + "algo = 'quark'" + separator +
               pick({"password = '''\n[[gpu]]\n\n# x'''", "redirect_hosts = [\n'a',\n]",
                     "difficulty_factor = 2"});
    }

    void add_lines(const std::string& lines, bool is_pool) {
        for (const char letter : lines + '\n') {
            const std::string piece = letter == '\n' ? line_end_ : std::string(1, letter);
            text += piece;
            if (!is_pool) rest += piece;
        }
    }

    void add_remarks() {
        while (random_() % 2 == 0) add_lines(pick({"", "# [[pool]]", " #url = 'spare' ☃"}), false);
    }

    void add(const std::string& lines, bool is_pool) {
        add_lines(lines, is_pool);
        add_remarks();
    }

    std::mt19937 random_;
    std::string line_end_;
};

bool holds_in_order(std::string_view text, std::string_view lines) {
    for (size_t at = 0; !lines.empty();) {
        const std::string_view line = lines.substr(0, lines.find_first_of("\r\n"));
        at = text.find(line, at);
        if (at == std::string_view::npos) return false;
        at += line.size();
        lines.remove_prefix(lines.find('\n') + 1);
    }
    return true;
}

TEST(PoolSwap, AnyFileKeepsAllButItsPoolsAndDoesNotGrow) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        const WrittenConfig old(seed);
        const WrittenConfig fresh(seed + 1000);
        SCOPED_TRACE(old.text + "\n-----\n" + fresh.text);
        const std::string text = swapped(old.text, fresh.text);
        ASSERT_TRUE(holds_in_order(text, old.rest)) << text;
        ASSERT_EQ(text.starts_with("\ufeff"), old.text.starts_with("\ufeff"));
        const auto returns = std::ranges::count(text, '\r');
        ASSERT_EQ(returns, old.text.find('\r') != std::string::npos ? std::ranges::count(text, '\n') : 0);

        const config::Config result = config::parse(text, "adit.toml");
        ASSERT_EQ(result.pools, config::parse(fresh.text, "adit.toml").pools);
        ASSERT_THAT(config::changed_sections(config::parse(old.text, "adit.toml"), result),
                    testing::ElementsAre("pool"));
        ASSERT_LE(swapped(swapped(text, old.text), fresh.text).size(), text.size());
    }
}

}  // namespace
}  // namespace adit::test
