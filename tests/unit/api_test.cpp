#include <gmock/gmock.h>

#include <random>

#include "api/history.hpp"
#include "api/metrics.hpp"
#include "platform/json.hpp"

namespace adit::test {
namespace {

constexpr int64_t some_minute = 1'800'000'000;

rig::Snapshot rig_of(std::vector<rig::DeviceSnapshot> cards) {
    rig::Snapshot snapshot{.pools = {{.name = "main", .algo = "quark"}}, .devices = std::move(cards)};
    rig::sum_up_devices(snapshot);
    return snapshot;
}

rig::Snapshot rig_at_rate(double rate) {
    return rig_of({{.algo = "quark", .rate = rate}});
}

using Points = std::vector<std::pair<int64_t, double>>;

/// By quantity and algorithm.
std::map<std::string, Points> recorded(const api::History& history, int64_t now) {
    std::map<std::string, Points> all;
    const nlohmann::json json = nlohmann::json::parse(history.json(now));
    for (const nlohmann::json& series : json.at("series"))
        series.at("points").get_to(all[series.value("quantity", "") + " " + series.value("algo", "")]);
    return all;
}

TEST(History, KeepsAMeanForEachMinuteAndEachAlgorithm) {
    api::History history;
    for (const int second : {0, 59}) {
        history.add(rig_of({{.algo = "quark", .rate = 10, .temp_c = 60, .watts = 100},
                            {.algo = "quark", .rate = 20.0 + second, .temp_c = 70, .watts = 150},
                            {.algo = "x11", .rate = 5}}),
                    some_minute + second);
    }
    history.add(rig_of({{}}), some_minute + 60);
    const std::map<std::string, Points> expected = {
        {"rate quark", {{some_minute, 59.5}, {some_minute + 60, 0}}},
        {"rate x11", {{some_minute, 5}}},
        {"temp ", {{some_minute, 70}}},
        {"power ", {{some_minute, 250}}}};
    EXPECT_EQ(recorded(history, some_minute + 60), expected);
}

TEST(History, HoldsOneDay) {
    api::History history;
    history.add(rig_of({{.algo = "x11"}}), some_minute);
    const int64_t end = some_minute + int64_t{1500} * 60;
    for (int64_t time = some_minute; time <= end; time += 60) history.add(rig_at_rate(1), time);
    const auto all = recorded(history, end);
    EXPECT_EQ(all.size(), 1);
    EXPECT_EQ(all.at("rate quark").size(), 1440);
    EXPECT_TRUE(recorded(history, some_minute).empty());
}

TEST(History, OutlastsAClockThatIsWrongForAWhile) {
    api::History history;
    history.add(rig_at_rate(7), some_minute);
    history.add(rig_at_rate(8), 600);
    EXPECT_EQ(recorded(history, 600).at("rate quark"), (Points{{600, 8}}));
    history.add(rig_at_rate(9), some_minute + 120);
    EXPECT_EQ(recorded(history, some_minute + 120).at("rate quark"),
              (Points{{some_minute, 7}, {some_minute + 120, 9}}));
}

TEST(History, ReadsBackWhatItWroteWhateverTheClockDid) {
    std::mt19937 random(3);
    api::History history;
    int64_t now = some_minute;
    for (int trial = 0; trial < 200; ++trial) {
        now += std::uniform_int_distribution(-4000, 9000)(random);
        history.add(rig_at_rate(std::uniform_real_distribution(0.0, 1e10)(random)), now);
        const Points points = recorded(history, now).at("rate quark");
        EXPECT_TRUE(std::ranges::is_sorted(points));
        EXPECT_GT(points.front().first, now - api::History::span_s);
        EXPECT_EQ(points.back().first, now - now % 60);
        EXPECT_EQ(api::History(history.json(now)).json(now), history.json(now));
    }
    for (const char* damaged : {"", "[]", R"({"series":[{}]})", R"({"series":[1]})"})
        EXPECT_THROW(api::History{damaged}, std::exception) << damaged;
}

TEST(Metrics, AreInBaseUnitsAndLeaveOutWhatIsUnknown) {
    const std::string text = api::metrics_text(rig_of({{.index = 3,
                                                        .state = "hot",
                                                        .hashes = 123'456'789'012,
                                                        .fan_percent = 45,
                                                        .core_clock_mhz = 1500}}));
    for (const char* line :
         {"# TYPE adit_card_hashes_total counter", R"(adit_card_hashes_total{card="3"} 123456789012)",
          R"(adit_card_fan_ratio{card="3"} 0.45)", R"(adit_card_core_clock_hertz{card="3"} 1500000000)",
          R"(adit_card_state{card="3",state="hot"} 1)", R"(adit_card_state{card="3",state="mining"} 0)"})
        EXPECT_THAT(text, testing::HasSubstr("\n" + std::string(line) + "\n"));
    EXPECT_THAT(text, testing::Not(testing::HasSubstr("celsius")));
}

TEST(Metrics, TellPoolsOfOneNameApart) {
    const std::string text =
        api::metrics_text({.pools = {{.name = "a:1"}, {.name = "a:1", .difficulty = 2}}});
    EXPECT_THAT(text, testing::HasSubstr("adit_pool_difficulty{pool=\"a:1\"} 0\n"
                                         "adit_pool_difficulty{pool=\"a:1 #2\"} 2\n"));
}

TEST(Metrics, KeepAnyNameInsideItsLabel) {
    std::mt19937 random(5);
    const std::array<std::string_view, 9> pieces = {"\"",  "\\", "\n",   "}",      " 1",
                                                    "<b>", "é",  "\xff", {"\0", 1}};
    for (int trial = 0; trial < 200; ++trial) {
        std::string name;
        std::string expected;
        for (int i = 0; i < 6; ++i) {
            const std::string_view piece = pieces[random() % pieces.size()];
            name += piece;
            expected += piece == "\xff" ? "\ufffd" : piece == "\n" || piece[0] == '\0' ? " " : piece;
        }
        const std::string text = api::metrics_text({.rig = name});
        const size_t start = text.find("adit_info{rig=") + std::string_view("adit_info{rig=").size();
        // The two escapes of a label are JSON's too.
        const std::string quoted = text.substr(start, text.find(",version=") - start);
        EXPECT_EQ(nlohmann::json::parse(quoted).get<std::string>(), expected);
    }
}

}  // namespace
}  // namespace adit::test
