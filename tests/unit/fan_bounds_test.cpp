#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "hardware/fan_control.hpp"

namespace adit::test {
namespace {

/// A card whose driver has a fan curve, and follows it while nobody holds the fans.
struct CardWithCurve {
    int own_percent() const { return static_cast<int>(std::clamp(2 * (temp_c + unseen_c - 40), 0.0, 100.0)); }

    /// Returns the fans' speed after a second.
    int pass_second(const hardware::Controls& controls) {
        held = fans.next(controls, {.temp_c = std::round(temp_c),
                                    .fan_percent = percent,
                                    .slowed = slowed,
                                    .ranges = {.fan_percent = hardware::Range{30, 100}}});
        percent = held.value_or(own_percent());
        return percent;
    }

    int settle_at(double celsius, const hardware::Controls& controls) {
        temp_c = celsius;
        for (int second = 0; second < 100; ++second) pass_second(controls);
        return percent;
    }

    double temp_c = 40;
    double unseen_c = 0;  ///< Heat that only the driver knows of.
    bool slowed = false;
    int percent = 0;
    std::optional<int> held;
    hardware::FanControl fans;
};

TEST(FanBounds, AloneTheyLeaveTheDriverWhatLiesBetween) {
    const hardware::Controls controls{.fan_min_percent = 40, .fan_max_percent = 70};
    CardWithCurve card;
    std::vector<int> speeds;
    for (const double temp_c : {40, 55, 65, 80, 85, 76, 74, 65, 50})
        speeds.push_back(card.settle_at(temp_c, controls));
    EXPECT_THAT(speeds, testing::ElementsAre(40, 40, 50, 70, 100, 100, 68, 50, 40));
    card.settle_at(65, controls);
    EXPECT_EQ(card.held, std::nullopt);
}

TEST(FanBounds, ANewLeastOrAnEndedFixedSpeedIsNotTakenForTheDrivers) {
    CardWithCurve card;
    EXPECT_EQ(card.settle_at(70, {.fan_percent = 30}), 30);
    EXPECT_EQ(card.settle_at(70, {.fan_min_percent = 40}), 60);
    EXPECT_EQ(card.settle_at(70, {.fan_min_percent = 80}), 80);
    EXPECT_EQ(card.settle_at(70, {.fan_min_percent = 50}), 60);
    EXPECT_EQ(card.settle_at(40, {.fan_min_percent = 10}), 30);
    EXPECT_EQ(card.settle_at(40, {.fan_min_percent = 0}), 0);
}

TEST(FanBounds, TheyBoundAFixedAndASteeredSpeed) {
    CardWithCurve card;
    EXPECT_EQ(card.settle_at(60, {.fan_percent = 35, .fan_min_percent = 50}), 50);
    EXPECT_EQ(card.settle_at(60, {.fan_percent = 90, .fan_max_percent = 60}), 60);
    EXPECT_EQ(card.settle_at(60, {.fan_percent = 90, .fan_min_percent = 70, .fan_max_percent = 60}), 70);
    const hardware::Controls steered{.target_temp_c = 60, .fan_min_percent = 45, .fan_max_percent = 75};
    std::vector<int> speeds;
    for (const double temp_c : {40, 84, 85, 76, 75, 40}) speeds.push_back(card.settle_at(temp_c, steered));
    EXPECT_THAT(speeds, testing::ElementsAre(45, 75, 100, 100, 75, 45));
    EXPECT_EQ(card.settle_at(40, {.target_temp_c = 60, .fan_min_percent = 10}), 30);
}

TEST(FanBounds, HeatThatIsNotReportedStillGetsItsAir) {
    for (const bool throttles : {false, true}) {
        CardWithCurve card;
        EXPECT_EQ(card.settle_at(45, {.fan_min_percent = 40}), 40);
        card.unseen_c = 40;
        card.slowed = throttles;
        for (int second = 0; second < (throttles ? 1 : 600); ++second)
            card.pass_second({.fan_min_percent = 40});
        EXPECT_EQ(card.percent, 90);
    }
    const hardware::Controls quiet{.target_temp_c = 40, .fan_max_percent = 50};
    CardWithCurve card{.slowed = true};
    EXPECT_EQ(card.settle_at(60, quiet), 100);
    card.slowed = false;
    std::array<int, 4> speeds{};
    for (int& speed : speeds) speed = card.settle_at(60, quiet);
    EXPECT_THAT(speeds, testing::ElementsAre(100, 100, 50, 50));
}

TEST(FanBounds, OnlyOneThatTheCardCannotKeepIsRefused) {
    const hardware::Ranges ranges{.fan_percent = hardware::Range{30, 90}};
    EXPECT_THAT(out_of_range({.fan_min_percent = 10, .fan_max_percent = 100}, ranges), testing::IsEmpty());
    EXPECT_THAT(out_of_range({.fan_min_percent = 95, .fan_max_percent = 20}, ranges), testing::SizeIs(2));
    EXPECT_THAT(hardware::unsupported({.fan_min_percent = 40, .fan_max_percent = 80},
                                      {.lacking = {{"fan_percent", "none"}}}),
                testing::SizeIs(2));
}

TEST(FanBounds, ALeastHardlySlowsTheFansAndAMostGivesWayToHeat) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const int least = 30 + static_cast<int>(random() % 30);
        const int most = least + static_cast<int>(random() % 40);
        hardware::Controls controls{.fan_min_percent = least, .fan_max_percent = most};
        if (seed % 3 == 0) controls.target_temp_c = 40 + random() % 40;
        CardWithCurve card;
        int seconds_outside = 0;
        for (int second = 0; second < 3000; ++second) {
            card.temp_c = 65 - 30 * std::cos(second / 300.0);
            const int percent = card.pass_second(controls);
            ASSERT_TRUE(card.temp_c < 85 || percent == 100);
            // The curve rises by 2% a degree, and the sensor rounds.
            ASSERT_TRUE(controls.target_temp_c || percent >= std::min(card.own_percent(), most) - 8);
            if (percent < least || (percent > most && card.temp_c < 75)) ++seconds_outside;
        }
        ASSERT_LE(seconds_outside, controls.target_temp_c ? 0 : 150);
    }
}

}  // namespace
}  // namespace adit::test
