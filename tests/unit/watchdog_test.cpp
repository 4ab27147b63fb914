#include <gmock/gmock.h>

#include <random>

#include "rig/ladder.hpp"
#include "rig/overclock.hpp"
#include "rig/thermostat.hpp"
#include "rig/vigil.hpp"

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using rig::Cure;
using FaultKind = rig::Fault::Kind;

/// Until it gives up. A card has two steps of overclock to lose, if it has any.
std::vector<Cure> cures_for(const rig::Fault& fault, rig::Ladder::Means means) {
    rig::Ladder ladder;
    std::vector<Cure> cures;
    while (cures.empty() || cures.back() < Cure::set_aside) {
        cures.push_back(ladder.climb(fault, means));
        if (std::ranges::count(cures, Cure::back_off) == rig::back_off_steps) means.back_off = false;
    }
    return cures;
}

TEST(Ladder, ClimbsEveryRungThatIsAllowed) {
    using enum Cure;
    using testing::ElementsAre;
    const rig::Ladder::Means all{.restarts = 2, .back_off = true, .reset = true, .reboot = true};
    EXPECT_THAT(cures_for({}, all),
                ElementsAre(restart, restart, back_off, back_off, reset, reboot, set_aside));
    EXPECT_THAT(cures_for({}, {}), ElementsAre(restart, restart, restart, set_aside));
    EXPECT_THAT(cures_for({.least_cure = reset}, all),
                ElementsAre(reset, reboot, restart, restart, back_off, back_off, set_aside));
    EXPECT_THAT(cures_for({.least_cure = reboot}, all), ElementsAre(reboot, set_aside));
    EXPECT_THAT(cures_for({.kind = FaultKind::slow}, {.restarts = 1}), ElementsAre(restart, tolerate));
}

TEST(Ladder, StartsAnewAfterCalmMining) {
    rig::Ladder ladder;
    const rig::Ladder::Means means{.restarts = 1};
    EXPECT_EQ(ladder.climb({}, means), Cure::restart);
    ladder.mined_for(29min, 30min);
    EXPECT_EQ(ladder.climb({}, means), Cure::set_aside);
    ladder.mined_for(29min, 30min);
    EXPECT_EQ(ladder.climb({}, means), Cure::set_aside);
    ladder.mined_for(30min, 30min);
    EXPECT_EQ(ladder.climb({}, means), Cure::restart);
}

TEST(Ladder, SetsACardAsideForSecondsThenMinutesThenTheLongestWait) {
    rig::Ladder ladder;
    std::vector<Duration> waits(8);
    std::ranges::generate(waits, [&] { return ladder.next_time_aside(1h); });
    EXPECT_THAT(waits, testing::ElementsAre(5s, 15s, 45s, 135s, 405s, 1215s, 1h, 1h));
    ladder.mined_for(30min, 30min);
    EXPECT_EQ(ladder.next_time_aside(1h), 5s);
}

TEST(Ladder, NeverDoesWhatIsNotAllowedNorAnythingHarshTwice) {
    std::mt19937 random(2);
    for (int round = 0; round < 500; ++round) {
        rig::Ladder ladder;
        std::map<Cure, size_t> times;
        for (int step = 0; step < 20; ++step) {
            const rig::Ladder::Means means{3, random() % 2 == 0, random() % 2 == 0, random() % 2 == 0};
            const Cure least =
                std::array{Cure::restart, Cure::restart, Cure::reset, Cure::reboot}[random() % 4];
            const Cure cure = ladder.climb({.least_cure = least}, means);
            ++times[cure];
            ASSERT_TRUE(cure != Cure::back_off || means.back_off);
            ASSERT_TRUE(cure != Cure::reset || means.reset);
            ASSERT_TRUE(cure != Cure::reboot || means.reboot);
            ASSERT_TRUE(least != Cure::restart || times[Cure::restart] == 3 || cure == Cure::restart);
            ladder.mined_for(1min, 30min);
        }
        ASSERT_LE(times[Cure::restart], 3);
        ASSERT_LE(times[Cure::reset], 1);
        ASSERT_LE(times[Cure::reboot], 1);
    }
}

TEST(Overclock, BackingOffLeavesWhatMakesACardSafer) {
    const hardware::Controls asked{.power_limit_w = 150, .core_offset_mhz = -200, .memory_offset_mhz = 1000};
    EXPECT_EQ(rig::backed_off(asked, 0), asked);
    EXPECT_EQ(rig::backed_off(asked, 1).memory_offset_mhz, 500);
    EXPECT_EQ(rig::backed_off(asked, 2),
              (hardware::Controls{.power_limit_w = 150, .core_offset_mhz = -200, .memory_offset_mhz = 0}));
    EXPECT_FALSE(rig::is_overclocked(rig::backed_off(asked, 2)));
}

class Vigil : public testing::Test {
protected:
    /// With a report each second. Returns how long it took to find a fault.
    std::optional<Duration> mine(Duration time, double rate, uint64_t results = 1) {
        for (Duration passed = 1s; passed <= time; passed += 1s) {
            sample_.reading.at += 1s;
            sample_.reading.hashes += static_cast<uint64_t>(rate);
            sample_.verified += results;
            if ((fault_ = vigil_.judge(sample_, limits_))) return passed;
        }
        return std::nullopt;
    }

    void idle(Duration time) {
        sample_.reading.at += time;
        ++sample_.spell;
    }

    rig::Vigil vigil_;
    config::Watchdog limits_;
    rig::Vigil::Sample sample_{.algorithm = &pow::find_algorithm("quark")};
    std::optional<rig::Fault> fault_;
};

TEST_F(Vigil, NoticesALastingDropAndNoShortOne) {
    EXPECT_FALSE(mine(10min, 100e6));
    EXPECT_FALSE(mine(80s, 1e6));
    EXPECT_FALSE(mine(10min, 100e6));
    EXPECT_THAT(mine(10min, 40e6), testing::Optional(testing::AllOf(testing::Ge(110s), testing::Le(150s))));
    EXPECT_THAT(fault_->text, testing::HasSubstr("run at 40 MH/s for 2 min"));
    idle(1s);
    EXPECT_TRUE(mine(10min, 40e6));
    vigil_.forget_usual_rates();
    EXPECT_FALSE(mine(10min, 40e6));
}

TEST_F(Vigil, IdlingNoiseAndOtherAlgorithmsAreNoFault) {
    std::mt19937 random(3);
    const std::array algorithms = {&pow::find_algorithm("quark"), &pow::find_algorithm("scrypt")};
    for (int step = 0; step < 1000; ++step) {
        const size_t which = random() % 2;
        sample_.algorithm = algorithms[which];
        if (random() % 2 == 0) idle(std::chrono::seconds(random() % 10'000));
        const double rate = (which == 0 ? 1e6 : 1e4) * static_cast<double>(70 + random() % 60);
        ASSERT_FALSE(mine(std::chrono::seconds(random() % 300), rate)) << fault_->text;
    }
}

TEST_F(Vigil, CountsWrongResultsByTheMinute) {
    for (int i = 0; i < 20; ++i) {
        ++sample_.wrong;
        ASSERT_FALSE(mine(31s, 1e6));
    }
    sample_.wrong += 2;
    ASSERT_TRUE(mine(1s, 1e6));
    EXPECT_EQ(fault_->kind, FaultKind::wrong);
    EXPECT_FALSE(mine(1min, 1e6));
}

TEST_F(Vigil, NoticesACardThatFindsNothing) {
    EXPECT_FALSE(mine(1min, 1e6));
    EXPECT_EQ(mine(10min, 1e6, 0), 3min);
}

TEST(Thermostat, PausesFromStopDownToResumeAndHoldsWithNoTemperature) {
    std::mt19937 random(4);
    rig::Thermostat thermostat;
    int changes = 0;
    for (int step = 0; step < 2000; ++step) {
        const auto temp_c = static_cast<double>(65 + random() % 25);
        const bool is_read = random() % 4 != 0;
        const bool was_hot = thermostat.hot();
        thermostat.update(is_read ? std::optional(temp_c) : std::nullopt, 85);
        changes += thermostat.hot() != was_hot ? 1 : 0;
        ASSERT_EQ(thermostat.hot(), is_read ? temp_c >= 85 || (was_hot && temp_c > 70) : was_hot);
    }
    EXPECT_GT(changes, 100);
}

TEST(Thermostat, AResumeTemperatureAboveTheStopIsNotUsedAndOffEndsThePause) {
    rig::Thermostat thermostat;
    thermostat.update(90, 70, 75);
    EXPECT_EQ(thermostat.resume_c(), 55);
    thermostat.update({}, config::never_too_hot);
    EXPECT_FALSE(thermostat.hot());
}

}  // namespace
}  // namespace adit::test
