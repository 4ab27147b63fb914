#include "api/week_history.hpp"

#include <gmock/gmock.h>

#include <random>

#include "platform/json.hpp"

namespace adit::test {
namespace {

using api::WeekHistory;
using ChartSpan = WeekHistory::Span;

constexpr int64_t week_start = 1'800'000'000;
constexpr int64_t hour_s = 3600;

rig::DeviceSnapshot mining_card(size_t index, double rate = 10) {
    return {.index = index,
            .pci = "bus " + std::to_string(index),
            .state = "mining",
            .algo = "quark",
            .rate = rate,
            .temp_c = 60,
            .watts = 100};
}

struct WeekHistoryTest : testing::Test {
    using Values = std::map<std::string, std::vector<double>>;
    using Times = std::vector<std::string>;

    void sample(int64_t seconds, int64_t every_s = WeekHistory::sample_s) {
        for (const int64_t end = now + seconds; now < end;) history.add(rig, now += every_s);
    }

    nlohmann::json record(size_t place, ChartSpan span = ChartSpan::day) const {
        return nlohmann::json::parse(history.card_json(rig.devices.at(place), span, now));
    }

    nlohmann::json rig_record(ChartSpan span = ChartSpan::week) const {
        return nlohmann::json::parse(history.rig_json(span, now));
    }

    /// By quantity and algorithm.
    static Values values(const nlohmann::json& record) {
        Values all;
        for (const nlohmann::json& series : record.at("series")) {
            for (const nlohmann::json& point : series.at("points"))
                all[series.value("quantity", "") + series.value("algo", "")].push_back(point.at(1));
        }
        return all;
    }

    /// Such as "hot 10-20", in seconds from the start.
    static Times times(const nlohmann::json& list) {
        Times all;
        for (const nlohmann::json& one : list) {
            all.push_back(one.value("cause", "") + " " +
                          std::to_string(one.at("start").get<int64_t>() - week_start) + "-" +
                          std::to_string(one.at("end").get<int64_t>() - week_start));
        }
        return all;
    }

    /// Returns the bytes written.
    size_t store() {
        const WeekHistory::Stored due = history.take_stored();
        if (due.whole) whole = due.whole;
        if (due.whole) rig_day = history.rig_day().stored_json(now);
        if (due.recent) recent = due.recent;
        return (due.whole ? whole->size() + rig_day->size() : 0) + due.recent.value_or("").size();
    }

    void restart() {
        history = {};
        if (rig_day) history.rig_day() = api::History(*rig_day);
        for (const auto& part : {whole, recent}) {
            if (part) history.read(*part);
        }
    }

    WeekHistory history;
    rig::Snapshot rig{.devices = {mining_card(0), mining_card(1, 20)}};
    int64_t now = week_start;
    std::optional<std::string> rig_day;
    std::optional<std::string> whole;
    std::optional<std::string> recent;
};

TEST_F(WeekHistoryTest, KeepsMeansAndTheHighestTemperature) {
    sample(10);
    rig.devices[0].rate = 40;
    rig.devices[0].temp_c = 90;
    sample(5);
    rig.devices[0] = mining_card(0, 20);
    sample(5);
    const Values expected = {{"ratequark", {20}}, {"temp", {90}}, {"power", {100}}};
    EXPECT_EQ(values(record(0)), expected);
    EXPECT_EQ(values(record(0, ChartSpan::week)), expected);
    EXPECT_EQ(values(rig_record()), (Values{{"ratequark", {40}}, {"temp", {90}}}));
}

TEST_F(WeekHistoryTest, FollowsACardThroughAlgorithmsAndNumbers) {
    rig.devices[1].uuid = "GPU-1";
    sample(295);
    rig.devices[1].algo = "x11";
    rig.devices[1].rate = 3;
    sample(300);
    rig.devices[1].index = 0;
    rig.devices[1].pci = rig.devices[0].pci;
    rig.devices[1].algo = "";
    rig.devices[1].rate = 0;
    rig.devices.erase(rig.devices.begin());
    sample(300);
    EXPECT_EQ(values(record(0)).at("ratequark"), std::vector<double>{20});
    EXPECT_EQ(values(record(0)).at("ratex11"), (std::vector<double>{3, 0}));
}

TEST_F(WeekHistoryTest, TellsOutagesFromPauses) {
    for (const char* state : {"hot", "mining", "failed", "restarting", "paused", "tuning", "starting"}) {
        rig.devices[0].state = state;
        rig.devices[0].paused_by = rig.devices[0].state == "paused" ? "loss" : "";
        sample(10);
    }
    rig.devices[0] = mining_card(0);
    rig.devices[0].restarts = rig.devices[1].restarts = 1;
    rig.devices[0].last_restart_s = 2;
    rig.devices[1].last_restart_s = 600;  // before the history began
    sample(10);
    EXPECT_EQ(times(record(0)["outages"]), (Times{"hot 0-10", "down 20-40", "down 70-75"}));
    EXPECT_EQ(times(record(0)["pauses"]), (Times{"loss 40-50", "tuning 50-60"}));
    EXPECT_EQ(times(record(1)["outages"]), Times{});
    EXPECT_EQ(times(rig_record()["outages"]), Times{});
}

TEST_F(WeekHistoryTest, TheRigIsOutWhileNoCardMines) {
    rig.devices[0].state = "failed";
    rig.devices[1].algo = "";
    sample(10);
    rig.devices[1].state = "paused";
    rig.devices[1].paused_by = "schedule";
    sample(10);
    rig.devices[1].state = "failed";
    sample(10);
    EXPECT_EQ(times(rig_record()["outages"]), (Times{"no_pool 0-10", "down 20-30"}));
    EXPECT_EQ(times(rig_record()["pauses"]), Times{"schedule 10-20"});
}

TEST_F(WeekHistoryTest, AMissingCardIsDownAndOneThatIsLeftOutIsNot) {
    sample(10);
    rig.devices.pop_back();
    sample(10);
    rig.missing_cards = 1;
    sample(10);
    rig.devices.push_back(mining_card(1));
    EXPECT_EQ(times(record(1)["outages"]), Times{"down 20-30"});
}

TEST_F(WeekHistoryTest, StopsAndCrashesAreOutagesOfEveryCardAndOutlastTheirIncidents) {
    now += 1000;
    std::vector<rig::Incident> incidents = {{.time = week_start, .kind = "crash", .end_time = week_start + 9},
                                            {.time = week_start, .kind = "spare", .end_time = now},
                                            {.time = week_start + 500, .kind = "stop", .end_time = 600}};
    history.add_stops(incidents, now);
    incidents[0].last_time = week_start + 100;
    incidents[0].end_time = week_start + 110;
    incidents[2].end_time = week_start + 900;
    history.add_stops(incidents, now);
    sample(5);
    store();
    restart();
    const Times expected = {"off 0-9", "off 100-110", "off 500-900"};
    EXPECT_EQ(times(record(1)["outages"]), expected);
    EXPECT_EQ(times(rig_record()["outages"]), expected);
}

TEST(IdleTimes, ManyShortOnesPushOutNoLongOne) {
    api::IdleTimes idle;
    idle.extend("down", {0, 600});
    for (int64_t start = 1000; start < 7000; start += 20) idle.extend("hot", {start, start + 5});
    const nlohmann::json all = idle.json(api::all_time);
    EXPECT_EQ(all.size(), api::IdleTimes::capacity);
    EXPECT_EQ(all.front()["end"], 600);
    EXPECT_EQ(all.back()["start"], 6980);
}

TEST_F(WeekHistoryTest, HoldsAWeekAndWritesLittle) {
    rig.devices[1].state = "hot";
    sample(5);
    rig.devices = {mining_card(0, 31'234'567)};
    rig.devices[0].watts = 123.456;
    rig.watts = 1234.56;
    sample(7 * 24 * hour_s + 2 * hour_s, 120);
    EXPECT_EQ(values(record(0)).at("power").size(), 24 * 12);
    EXPECT_EQ(values(record(0, ChartSpan::week)).at("power").size(), 7 * 48);
    store();
    EXPECT_THAT(*whole, testing::Not(testing::HasSubstr("bus 1")));

    size_t bytes = 0;
    for (int quarter = 0; quarter < 96; ++quarter) {
        sample(900, 60);
        bytes += store();
    }
    // Of one card and the rig. Each further card adds about 0.2 MB.
    EXPECT_LT(bytes, 1'200'000);
}

TEST_F(WeekHistoryTest, OutlastsAClockThatIsWrongForAWhile) {
    rig.devices[0].state = "hot";
    sample(hour_s + 600, 60);
    const int64_t true_time = now;
    const nlohmann::json before = record(0, ChartSpan::week);
    for (const int64_t wrong_time : {int64_t{600}, week_start + 400 * 24 * hour_s}) {
        now = wrong_time;
        sample(1500, 60);
        EXPECT_EQ(values(record(0, ChartSpan::week)).at("temp").size(), now < week_start ? 2 : 1);
        store();
        restart();
    }
    now = true_time;
    EXPECT_EQ(record(0, ChartSpan::week), before);
}

TEST_F(WeekHistoryTest, ReadsBackWhatItStoredWhateverHappened) {
    std::mt19937 random(11);
    const std::array states = {"mining", "hot", "failed", "tuning"};
    const auto records = [&] {
        return std::array{record(0), record(0, ChartSpan::week), rig_record(ChartSpan::day), rig_record()};
    };
    for (int trial = 0; trial < 30; ++trial) {
        now += std::uniform_int_distribution(-2000, 6000)(random) * static_cast<int>(random() % 2);
        rig.devices[0] = mining_card(0, std::uniform_real_distribution(0.0, 1e10)(random));
        rig.devices[0].state = states[random() % states.size()];
        rig.devices[0].algo = random() % 2 == 0 ? "quark" : "x\"11";
        sample(20);
        store();
        const std::array before = records();
        if (random() % 2 == 0) continue;
        restart();
        ASSERT_EQ(records(), before) << trial;
    }
    EXPECT_TRUE(whole);
    for (const char* damaged : {"", "[]", "{}", R"({"stops":[{"cause":"off","start":1e300,"end":0}]})"})
        EXPECT_THROW(history.read(damaged), std::exception) << damaged;
}

}  // namespace
}  // namespace adit::test
