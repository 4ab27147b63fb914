#include <gmock/gmock.h>

#include <random>

#include "profit/price.hpp"
#include "profit/rest_policy.hpp"
#include "profit/switcher.hpp"

namespace adit::test::switching {
namespace {

using profit::Choice;
using profit::Pace;
using testing::DoubleNear;
using testing::ElementsAre;
using Kind = Choice::Kind;
using Activity = profit::PaceMeter::Sample::Activity;
using namespace std::chrono_literals;

/// One card, which mines at the first of its preferred coins that is up, and learns its pace there in a
/// minute.
struct SimulatedCard {
    explicit SimulatedCard(std::vector<Pace> true_paces) : paces(std::move(true_paces)) {
        situation.offers.resize(paces.size(), {.pay = 1});
        situation.in_use = 0;
    }

    void step(Duration time) {
        situation.now += time;
        profit::Offer& offer = situation.offers[*situation.in_use];
        if (!rest.rests() && situation.now - arrived_at >= rules.measure)
            offer.pace = paces[*situation.in_use];
        if (const auto choice = switcher.update(situation, rules)) choices.push_back(*choice);
        if (const auto choice = rest.update(situation, rules, !switcher.is_settled(situation)))
            choices.push_back(*choice);

        const std::vector<size_t>& preferred = switcher.preferred();
        const auto up = std::ranges::find_if(preferred, [&](size_t each) { return each != down; });
        const size_t next = up != preferred.end() ? *up : static_cast<size_t>(down == 0);
        if (std::exchange(situation.in_use, next) != next) arrived_at = situation.now;
    }

    /// Gives the coin that it is on afterwards.
    size_t run(Duration time) {
        for (const Instant end = situation.now + time; situation.now < end;) step(10s);
        return *situation.in_use;
    }

    void set_pay(size_t offer, std::optional<double> pay) { situation.offers[offer].pay = pay; }

    /// Since the last call.
    std::vector<std::pair<Kind, size_t>> new_choices() {
        std::vector<std::pair<Kind, size_t>> kinds;
        for (; told < choices.size(); ++told) kinds.emplace_back(choices[told].kind, choices[told].offer);
        return kinds;
    }

    std::vector<Pace> paces;
    config::Profit rules;
    profit::Situation situation;
    std::optional<size_t> down;
    profit::Switcher switcher;
    profit::RestPolicy rest;
    Instant arrived_at;
    std::vector<Choice> choices;
    size_t told = 0;
};

auto chose(size_t offer, Kind kind = Kind::best) {
    return std::pair(kind, offer);
}

auto measured(size_t offer) {
    return chose(offer, Kind::measure);
}

TEST(Switcher, MeasuresEachCoinAndThenChoosesOnce) {
    SimulatedCard card({{100}, {130}, {120}});
    EXPECT_EQ(card.run(10min), 1);
    EXPECT_THAT(card.new_choices(), ElementsAre(measured(0), measured(1), measured(2), chose(1)));
    EXPECT_EQ(card.choices.back().earning, 130);
    EXPECT_EQ(card.choices.back().against, 120);
}

TEST(Switcher, ComesHomeFromMeasuringUnlessAnotherCoinWinsByTheMargin) {
    SimulatedCard card({{100}, {101}, {101.5}});
    EXPECT_EQ(card.run(2h), 0);
    EXPECT_THAT(card.new_choices(), ElementsAre(measured(0), measured(1), measured(2), chose(0)));
}

TEST(Switcher, GoesByProfitWhereWattsHaveAPrice) {
    SimulatedCard card({{100, 300}, {90, 100}});
    EXPECT_EQ(card.run(1h), 0);
    card.situation.cost_per_watt = 0.1;
    EXPECT_EQ(card.run(1min), 1);
    EXPECT_EQ(card.choices.back().earning, 80);
    EXPECT_EQ(card.choices.back().against, 70);

    SimulatedCard half_known({{100, 300}, {90}});
    half_known.situation.cost_per_watt = 0.1;
    EXPECT_EQ(half_known.run(1h), 0);
}

TEST(Switcher, NeedsTheMarginTheStayAndTheDatasetsCost) {
    // Its dataset takes 5% of the stay.
    SimulatedCard card({{100}, {90}, {90, {}, 90s}});
    EXPECT_EQ(card.run(1h), 0);
    card.set_pay(1, 101.9 / 90);
    card.set_pay(2, 107.0 / 90);
    EXPECT_EQ(card.run(1h), 0);
    card.set_pay(2, 107.5 / 90);
    EXPECT_EQ(card.run(10s), 2);
    card.set_pay(1, 2);
    EXPECT_EQ(card.run(29min), 2);
    EXPECT_EQ(card.run(2min), 1);
}

TEST(Switcher, KeepsTheConfigsOrderWithoutAPriceForItsFirstCoin) {
    SimulatedCard card({{100}, {200}, {150}});
    card.set_pay(0, std::nullopt);
    EXPECT_EQ(card.run(1h), 0);
    EXPECT_TRUE(card.choices.empty());

    card.set_pay(0, 1);
    EXPECT_EQ(card.run(5min), 1);
    card.new_choices();
    card.set_pay(0, std::nullopt);
    EXPECT_EQ(card.run(10s), 0);
    EXPECT_TRUE(card.switcher.preferred().empty());
    // A price that comes and goes does not move the card to and fro.
    card.set_pay(0, 1);
    EXPECT_EQ(card.run(29min), 0);
    EXPECT_EQ(card.run(2min), 1);
    EXPECT_THAT(card.new_choices(), ElementsAre(chose(0, Kind::config_order), chose(1)));
}

TEST(Switcher, LeavesACoinAtOnceThatLosesItsPriceOrItsRate) {
    SimulatedCard card({{100}, {200}, {150}});
    EXPECT_EQ(card.run(5min), 1);
    card.set_pay(1, std::nullopt);
    EXPECT_EQ(card.run(10s), 2);
    card.paces[2] = {};
    EXPECT_EQ(card.run(1min), 0);
}

TEST(Switcher, APoolThatIsDownHoldsNothingUpAndIsMeasuredWhenItIsBack) {
    SimulatedCard card({{100}, {300}, {150}});
    card.down = 1;
    EXPECT_EQ(card.run(10min), 2);
    EXPECT_THAT(card.new_choices(), ElementsAre(measured(0), measured(2), chose(2)));
    card.down.reset();
    EXPECT_EQ(card.run(2min), 1);
    EXPECT_THAT(card.new_choices(), ElementsAre(measured(1), chose(1)));

    // Meanwhile the card gets the best of the others.
    card.down = 1;
    EXPECT_EQ(card.run(1h), 2);
    EXPECT_THAT(card.switcher.preferred(), ElementsAre(1, 2));
    card.set_pay(1, 0.4);
    card.run(10s);
    card.down.reset();
    EXPECT_EQ(card.run(1h), 2);
    EXPECT_THAT(card.new_choices(), ElementsAre(chose(2), chose(2)));
}

TEST(RestPolicy, RestsAtALossAndWakesPastTheMarginAndTheStay) {
    SimulatedCard card({{100, 100}});
    card.situation.cost_per_watt = 1.01;
    card.run(50s);
    EXPECT_FALSE(card.rest.rests());
    card.run(10s);
    EXPECT_TRUE(card.rest.rests());
    card.set_pay(0, 2);
    card.run(29min);
    EXPECT_TRUE(card.rest.rests());
    card.set_pay(0, 1.03);
    card.run(1h);
    EXPECT_TRUE(card.rest.rests());
    card.set_pay(0, 1.04);
    card.run(10s);
    EXPECT_FALSE(card.rest.rests());

    // A tariff does not wait for the stay.
    card.situation.cost_per_watt = 2;
    card.run(10s);
    EXPECT_THAT(card.new_choices(),
                ElementsAre(chose(0, Kind::rest), chose(0, Kind::wake), chose(0, Kind::rest)));
    EXPECT_EQ(card.choices.back().earning, 104);
    EXPECT_EQ(card.choices.back().against, 200);
}

TEST(RestPolicy, NeverRestsOnAGuess) {
    const std::vector<void (*)(SimulatedCard&)> losses_of_knowledge = {
        [](SimulatedCard& card) { card.set_pay(0, std::nullopt); },
        [](SimulatedCard& card) { card.situation.cost_per_watt.reset(); },
        [](SimulatedCard& card) { card.situation.offers[0].pace = card.paces[0] = {100}; }};
    for (const auto lose : losses_of_knowledge) {
        SimulatedCard card({{100, 100}});
        card.situation.cost_per_watt = 5;
        card.run(2min);
        lose(card);
        card.run(10s);
        EXPECT_FALSE(card.rest.rests());
        card.run(1h);
        EXPECT_THAT(card.new_choices(), ElementsAre(chose(0, Kind::rest), chose(0, Kind::wake_unjudged)));
    }
}

TEST(RestPolicy, WaitsUntilAllCoinsAreMeasured) {
    SimulatedCard card({{100, 100}, {300, 100}, {100, 100}});
    card.situation.cost_per_watt = 2;
    EXPECT_EQ(card.run(1h), 1);
    EXPECT_THAT(card.new_choices(), ElementsAre(measured(0), measured(1), measured(2), chose(1)));
}

TEST(PaceMeter, LeavesOutTheSetupThePausesAndTheRisingWatts) {
    profit::PaceMeter meter;
    profit::PaceMeter::Sample sample{.elapsed = 1s};
    std::vector<Pace> paces;
    const auto run = [&](Activity activity, int seconds, double watts) {
        for (int second = 0; second < seconds; ++second) {
            sample.activity = activity;
            sample.watts = watts;
            sample.counted_at += 1s;
            sample.hashes += activity == Activity::hashing ? 500 : 0;
            if (const auto pace = meter.take(sample, 60s)) paces.push_back(*pace);
        }
    };
    run(Activity::failing, 9, 20);
    run(Activity::loading, 25, 20);
    run(Activity::hashing, 2, 90);
    run(Activity::hashing, 30, 200);
    run(Activity::excused, 3000, 20);
    run(Activity::loading, 1, 20);
    run(Activity::hashing, 31, 200);
    EXPECT_TRUE(paces.empty());
    run(Activity::hashing, 1, 200);
    ASSERT_EQ(paces.size(), 1);
    EXPECT_EQ(paces[0].rate, 500);
    EXPECT_EQ(paces[0].watts, 200);
    EXPECT_EQ(paces[0].setup, 25s);

    run(Activity::failing, 660, 20);
    ASSERT_EQ(paces.size(), 2);
    EXPECT_EQ(paces[1].rate, 0);
}

/// In days of a level coin's revenue.
struct MonthEarnings {
    double switched = 0;
    double hindsight = 0;
    double unmoved = 0;
};

/// Four coins start level and drift by 8% a day, each quote is off by 3%, and a switch costs 30 s. Both are
/// standard deviations. Hindsight knows every true price ahead, and may switch at each step.
MonthEarnings month_of(unsigned seed, Duration quote_period) {
    constexpr size_t coins = 4;
    constexpr Duration step = 5min;
    constexpr double step_days = 5.0 / 1440;
    constexpr double kept_after_switch = 0.9;
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;

    SimulatedCard card(std::vector<Pace>(coins, {1, {}, 30s}));
    std::array<profit::Price, coins> prices;
    std::array<double, coins> truth{1, 1, 1, 1};
    std::array<double, coins> best_ending_on{};
    MonthEarnings earnings;
    for (Duration time{}; time < std::chrono::days(30); time += step) {
        for (size_t coin = 0; coin < coins && time % quote_period == Duration{}; ++coin) {
            prices[coin].take({truth[coin] * (1 + 0.03 * normal(random))}, card.situation.now, card.rules);
            card.set_pay(coin, prices[coin].mean());
        }
        const size_t before = *card.situation.in_use;
        card.step(step);
        const size_t mined = *card.situation.in_use;
        earnings.switched += step_days * truth[mined] * (mined == before ? 1 : kept_after_switch);
        earnings.unmoved += step_days * truth[0];

        const double best = std::ranges::max(best_ending_on);
        for (size_t coin = 0; coin < coins; ++coin) {
            const double pay = step_days * truth[coin];
            best_ending_on[coin] = std::max(best_ending_on[coin] + pay, best + pay * kept_after_switch);
            truth[coin] *= std::exp(0.08 * std::sqrt(step_days) * normal(random));
        }
    }
    earnings.hindsight = std::ranges::max(best_ending_on);
    return earnings;
}

class TenMonths : public testing::TestWithParam<int> {};

TEST_P(TenMonths, EachEarn97PercentOfHindsight) {
    MonthEarnings all;
    double worst = 1;
    for (unsigned seed = 1; seed <= 10; ++seed) {
        const MonthEarnings month = month_of(seed, std::chrono::minutes(GetParam()));
        worst = std::min(worst, month.switched / month.hindsight);
        all = {all.switched + month.switched, all.hindsight + month.hindsight, all.unmoved + month.unmoved};
    }
    std::printf("of hindsight: %.2f%% in all, %.2f%% in the worst month, %.2f%% without switching\n",
                100 * all.switched / all.hindsight, 100 * worst, 100 * all.unmoved / all.hindsight);
    EXPECT_GE(worst, 0.97);
    EXPECT_LE(all.switched, all.hindsight);
    EXPECT_LT(all.unmoved / all.hindsight, 0.9);
}

INSTANTIATE_TEST_SUITE_P(MinutesBetweenQuotes, TenMonths, testing::Values(5, 60));

}  // namespace
}  // namespace adit::test::switching
