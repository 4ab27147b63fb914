#include <gmock/gmock.h>

#include <random>

#include "rig/power/thermostat.hpp"
#include "rig/watchdog/fault_detector.hpp"
#include "rig/watchdog/overclock.hpp"
#include "rig/watchdog/recovery_policy.hpp"

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using rig::Recovery;
using FaultKind = rig::Fault::Kind;

/// Until it gives up. A card has two steps of overclock to lose, if it has any.
std::vector<Recovery> steps_for(const rig::Fault& fault, rig::RecoveryPolicy::Allowed allowed) {
    rig::RecoveryPolicy policy;
    std::vector<Recovery> steps;
    while (steps.empty() || steps.back() < Recovery::disable) {
        steps.push_back(policy.next_step(fault, allowed));
        if (std::ranges::count(steps, Recovery::back_off) == rig::back_off_steps) allowed.back_off = false;
    }
    return steps;
}

TEST(RecoveryPolicy, TakesEveryStepThatIsAllowed) {
    using enum Recovery;
    using testing::ElementsAre;
    const rig::RecoveryPolicy::Allowed all{.restarts = 2, .back_off = true, .reset = true, .reboot = true};
    EXPECT_THAT(steps_for({}, all),
                ElementsAre(restart, restart, back_off, back_off, reset, reboot, disable));
    EXPECT_THAT(steps_for({}, {}), ElementsAre(restart, restart, restart, disable));
    EXPECT_THAT(steps_for({.least_recovery = reset}, all),
                ElementsAre(reset, reboot, restart, restart, back_off, back_off, disable));
    EXPECT_THAT(steps_for({.least_recovery = reboot}, all), ElementsAre(reboot, disable));
    EXPECT_THAT(steps_for({.kind = FaultKind::slow}, {.restarts = 1}), ElementsAre(restart, tolerate));
}

TEST(RecoveryPolicy, StartsAnewAfterCalmMining) {
    rig::RecoveryPolicy policy;
    const rig::RecoveryPolicy::Allowed allowed{.restarts = 1};
    EXPECT_EQ(policy.next_step({}, allowed), Recovery::restart);
    policy.mined_for(29min, 30min);
    EXPECT_EQ(policy.next_step({}, allowed), Recovery::disable);
    policy.mined_for(29min, 30min);
    EXPECT_EQ(policy.next_step({}, allowed), Recovery::disable);
    policy.mined_for(30min, 30min);
    EXPECT_EQ(policy.next_step({}, allowed), Recovery::restart);
}

TEST(RecoveryPolicy, DisablesACardForSecondsThenMinutesThenTheLongestWait) {
    rig::RecoveryPolicy policy;
    std::vector<Duration> waits(8);
    std::ranges::generate(waits, [&] { return policy.next_disabled_time(1h); });
    EXPECT_THAT(waits, testing::ElementsAre(5s, 15s, 45s, 135s, 405s, 1215s, 1h, 1h));
    policy.mined_for(30min, 30min);
    EXPECT_EQ(policy.next_disabled_time(1h), 5s);
}

TEST(RecoveryPolicy, NeverDoesWhatIsNotAllowedNorAnythingHarshTwice) {
    std::mt19937 random(2);
    for (int round = 0; round < 500; ++round) {
        rig::RecoveryPolicy policy;
        std::map<Recovery, size_t> times;
        for (int step = 0; step < 20; ++step) {
            const rig::RecoveryPolicy::Allowed allowed{3, random() % 2 == 0, random() % 2 == 0,
                                                       random() % 2 == 0};
            const Recovery least = std::array{Recovery::restart, Recovery::restart, Recovery::reset,
                                              Recovery::reboot}[random() % 4];
            const Recovery recovery = policy.next_step({.least_recovery = least}, allowed);
            ++times[recovery];
            ASSERT_TRUE(recovery != Recovery::back_off || allowed.back_off);
            ASSERT_TRUE(recovery != Recovery::reset || allowed.reset);
            ASSERT_TRUE(recovery != Recovery::reboot || allowed.reboot);
            ASSERT_TRUE(least != Recovery::restart || times[Recovery::restart] == 3 ||
                        recovery == Recovery::restart);
            policy.mined_for(1min, 30min);
        }
        ASSERT_LE(times[Recovery::restart], 3);
        ASSERT_LE(times[Recovery::reset], 1);
        ASSERT_LE(times[Recovery::reboot], 1);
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

class FaultDetector : public testing::Test {
protected:
    /// With a report each second. Returns how long it took to find a fault.
    std::optional<Duration> mine(Duration time, double rate, uint64_t results = 1) {
        for (Duration passed = 1s; passed <= time; passed += 1s) {
            sample_.reading.at += 1s;
            sample_.reading.hashes += static_cast<uint64_t>(rate);
            sample_.verified += results;
            if ((fault_ = fault_detector_.judge(sample_, limits_))) return passed;
        }
        return std::nullopt;
    }

    void idle(Duration time) {
        sample_.reading.at += time;
        ++sample_.run_id;
    }

    rig::FaultDetector fault_detector_;
    config::Watchdog limits_;
    rig::FaultDetector::Sample sample_{.algorithm = &algo::find("quark")};
    std::optional<rig::Fault> fault_;
};

TEST_F(FaultDetector, NoticesALastingDropAndNoShortOne) {
    EXPECT_FALSE(mine(10min, 100e6));
    EXPECT_FALSE(mine(80s, 1e6));
    EXPECT_FALSE(mine(10min, 100e6));
    EXPECT_THAT(mine(10min, 40e6), testing::Optional(testing::AllOf(testing::Ge(110s), testing::Le(150s))));
    EXPECT_THAT(fault_->text, testing::HasSubstr("run at 40 MH/s for 2 min"));
    idle(1s);
    EXPECT_TRUE(mine(10min, 40e6));
    fault_detector_.forget_usual_rates();
    EXPECT_FALSE(mine(10min, 40e6));
}

TEST_F(FaultDetector, IdlingNoiseAndOtherAlgorithmsAreNoFault) {
    std::mt19937 random(3);
    const std::array algorithms = {&algo::find("quark"), &algo::find("scrypt")};
    for (int step = 0; step < 1000; ++step) {
        const size_t which = random() % 2;
        sample_.algorithm = algorithms[which];
        if (random() % 2 == 0) idle(std::chrono::seconds(random() % 10'000));
        const double rate = (which == 0 ? 1e6 : 1e4) * static_cast<double>(70 + random() % 60);
        ASSERT_FALSE(mine(std::chrono::seconds(random() % 300), rate)) << fault_->text;
    }
}

TEST_F(FaultDetector, CountsWrongResultsByTheMinute) {
    for (int i = 0; i < 20; ++i) {
        ++sample_.wrong;
        ASSERT_FALSE(mine(31s, 1e6));
    }
    sample_.wrong += 2;
    ASSERT_TRUE(mine(1s, 1e6));
    EXPECT_EQ(fault_->kind, FaultKind::wrong);
    EXPECT_FALSE(mine(1min, 1e6));
}

TEST_F(FaultDetector, NoticesACardThatFindsNothing) {
    EXPECT_FALSE(mine(1min, 1e6));
    EXPECT_EQ(mine(10min, 1e6, 0), 3min);
}

TEST_F(FaultDetector, GivesASlowCardTheTimeForThirtyRareSolutions) {
    sample_.algorithm = &algo::find("cuckaroo29");
    EXPECT_FALSE(mine(1min, 2));
    EXPECT_EQ(mine(1h, 2, 0), 30 * 42s / 2);
    EXPECT_EQ(mine(1h, 70, 0), 3min);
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
