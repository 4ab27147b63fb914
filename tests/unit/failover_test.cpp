#include "pool/failover.hpp"

#include <gmock/gmock.h>

#include <random>

#include "pool/credit_meter.hpp"
#include "pool/reject_run.hpp"

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using PoolState = pool::Failover::State;

/// Pools that answer in 100 ms, on a clock that jumps from one event to the next.
class SimulatedPools {
public:
    enum class Mood { sound, refusing, rejecting, hanging_up, redirecting, running_out };

    explicit SimulatedPools(size_t count) : moods(count), connects(count), mined(count), due_(count) {
        failover.rearrange(std::vector<std::optional<size_t>>(count));
    }

    void run_for(Duration time) {
        const Instant end = now + time;
        while (now < end) {
            follow_orders();
            Instant next = std::min(end, failover.next_order_time().value_or(end));
            ASSERT_GT(next, now) << "an order is due, and was not given";
            for (const auto& due : due_) next = std::min(next, due.value_or(end));
            if (const auto active = failover.active()) mined[*active] += next - now;
            now = next;
            for (size_t pool = 0; pool < due_.size(); ++pool) {
                if (due_[pool] == now) act(pool);
            }
        }
        follow_orders();
    }

    void set_mood(size_t pool, Mood mood) {
        moods[pool] = mood;
        if (failover.state(pool) == PoolState::mining) due_[pool] = now + 100ms;
    }

    pool::Failover failover;
    Instant now;
    std::vector<Mood> moods;
    std::vector<int> connects;
    std::vector<Duration> mined;

private:
    void follow_orders() {
        for (const auto [pool, connect] : failover.orders(now)) {
            ASSERT_FALSE(connect && due_[pool]) << "a second connection";
            connects[pool] += connect ? 1 : 0;
            due_[pool] = connect ? std::optional(now + 100ms) : std::nullopt;
        }
    }

    void act(size_t pool) {
        due_[pool].reset();
        if (moods[pool] == Mood::refusing) {
            failover.lost(pool, now);
        } else if (failover.state(pool) == PoolState::connecting) {
            failover.got_job(pool, now);
            due_[pool] = now + 5s;
        } else if (moods[pool] == Mood::rejecting) {
            failover.misbehaved(pool, now);
        } else if (moods[pool] == Mood::hanging_up) {
            failover.sent_share(pool);
            failover.lost(pool, now);
        } else if (moods[pool] == Mood::redirecting) {
            failover.redirected(pool, 30s, now);
        } else {
            failover.got_share_accepted(pool);
            if (moods[pool] == Mood::running_out && failover.is_worth_leaving(pool, now))
                failover.ran_out(pool, now);
        }
    }

    std::vector<std::optional<Instant>> due_;
};

using Mood = SimulatedPools::Mood;

TEST(Failover, LeavesSparesAloneWhileTheBestServes) {
    SimulatedPools pools(3);
    pools.run_for(1h);
    EXPECT_THAT(pools.connects, testing::ElementsAre(1, 0, 0));
}

TEST(Failover, ProbesABetterPoolAtTheFailbackTimeAndGoesBack) {
    SimulatedPools pools(2);
    pools.set_mood(0, Mood::refusing);
    pools.run_for(10min);
    EXPECT_EQ(pools.failover.active(), 1);
    EXPECT_THAT(pools.connects, testing::ElementsAre(11, 1));
    EXPECT_EQ(pools.mined[1], 10min - 200ms);

    pools.set_mood(0, Mood::sound);
    pools.run_for(61s);
    EXPECT_EQ(pools.failover.active(), 0);
    EXPECT_EQ(pools.failover.state(1), PoolState::standby);
}

TEST(Failover, PoolsThatGiveJobsAndEarnNothingGetLittleOfTheTime) {
    for (const Mood mood : {Mood::rejecting, Mood::hanging_up, Mood::redirecting, Mood::running_out}) {
        SCOPED_TRACE(static_cast<int>(mood));
        SimulatedPools pools(3);
        for (const size_t pool : {0, 1}) pools.set_mood(pool, mood);
        pools.run_for(24h);
        EXPECT_LT(pools.mined[0], 24h / (mood == Mood::redirecting ? 80.0 : 100.0));
        EXPECT_GT(pools.mined[2], 0.97 * 24h);
        EXPECT_GT(pools.connects[0], 80);
    }
}

TEST(Failover, APoolThatPaysIsNotHeldToItsLostConnections) {
    pool::Failover failover;
    failover.rearrange({std::nullopt, std::nullopt});
    for (Instant now; now < Instant(1h); now += 11s) {
        failover.orders(now);
        failover.got_job(0, now);
        ASSERT_EQ(failover.active(), 0);
        failover.sent_share(0);
        failover.got_share_accepted(0);
        ASSERT_FALSE(failover.lost(0, now + 10s));
    }
}

TEST(Failover, ThePoolsOwnWaitIsKeptWhileTheSpareIsMined) {
    SimulatedPools pools(2);
    pools.set_mood(0, Mood::redirecting);
    pools.run_for(35s);
    EXPECT_THAT(pools.connects, testing::ElementsAre(1, 1));
    EXPECT_GT(pools.mined[1], 29s);
}

TEST(Failover, TriesForEverWithCappedWaits) {
    SimulatedPools pools(2);
    for (const size_t pool : {0, 1}) pools.set_mood(pool, Mood::refusing);
    pools.run_for(1s);
    EXPECT_THAT(pools.connects, testing::ElementsAre(2, 2));
    pools.run_for(24h);
    EXPECT_THAT(pools.connects, testing::Each(testing::AllOf(testing::Gt(2800), testing::Lt(2900))));
}

TEST(Failover, ANewListKeepsThePoolThatIsMinedUntilABetterOneHasAJob) {
    pool::Failover failover;
    const Instant now;
    failover.rearrange({std::nullopt});
    failover.orders(now);
    failover.got_job(0, now);

    failover.rearrange({std::nullopt, 0});
    EXPECT_THAT(failover.orders(now), testing::ElementsAre(testing::FieldsAre(0, true)));
    EXPECT_EQ(failover.active(), 1);
    failover.got_job(0, now);
    EXPECT_THAT(failover.orders(now), testing::ElementsAre(testing::FieldsAre(1, false)));
}

TEST(Failover, AStoppedPoolWaitsForANewList) {
    pool::Failover failover;
    failover.rearrange({std::nullopt});
    failover.orders({});
    failover.stop(0);
    EXPECT_THAT(failover.orders(Instant(24h)), testing::IsEmpty());
    failover.rearrange({0});
    EXPECT_THAT(failover.orders(Instant(24h)), testing::SizeIs(1));
}

TEST(Failover, WhateverCameBeforeItEndsUpAtTheBestSoundPool) {
    std::mt19937 random(1);
    for (int round = 0; round < 150; ++round) {
        SCOPED_TRACE(round);
        const size_t count = 1 + random() % 4;
        SimulatedPools pools(count);
        for (int step = 0; step < 15; ++step) {
            pools.set_mood(random() % count, static_cast<Mood>(random() % 6));
            pools.run_for(std::chrono::milliseconds(random() % 100'000));
            size_t mining = 0;
            for (size_t pool = 0; pool < count; ++pool)
                mining += pools.failover.state(pool) == PoolState::mining;
            ASSERT_LE(mining, 1);
        }
        const size_t best = random() % count;
        for (size_t pool = 0; pool < best; ++pool) pools.set_mood(pool, Mood::refusing);
        pools.set_mood(best, Mood::sound);
        pools.run_for(17min);
        ASSERT_EQ(pools.failover.active(), best);
    }
}

TEST(RejectRun, NeedsBothLengthAndTime) {
    pool::RejectRun run;
    const Instant start;
    for (int i = 0; i < 100; ++i) ASSERT_FALSE(run.rejected(3, start + 10ms * i));
    run.accepted();
    EXPECT_FALSE(run.rejected(3, start + 1min));
    EXPECT_FALSE(run.rejected(3, start + 2min));
    EXPECT_TRUE(run.rejected(3, start + 3min));
}

TEST(CreditMeter, FollowsTheLastHour) {
    pool::CreditMeter meter;
    const auto mine = [&](int seconds, double rate) {
        for (int i = 0; i < seconds; ++i) {
            if (i % 10 == 0) meter.accepted(10 * rate);
            meter.mined_for(1s);
        }
    };
    mine(100, 1e6);
    EXPECT_NEAR(meter.rate(), 1e6, 1e4);
    mine(5 * 3600, 2e6);
    EXPECT_NEAR(meter.rate(), 2e6, 2e4);
}

}  // namespace
}  // namespace adit::test
