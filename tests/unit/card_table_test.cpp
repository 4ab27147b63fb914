#include "rig/card_table.hpp"

#include <gmock/gmock.h>

namespace adit::test {
namespace {

TEST(CardTable, HasTheAlgorithmAndTheClocksAndNoColumnThatIsUnknown) {
    const rig::Snapshot snapshot{.devices = {{.name = "NVIDIA GeForce RTX 3070",
                                              .state = "mining",
                                              .algo = "kawpow",
                                              .rate = 30.5e6,
                                              .temp_c = 61,
                                              .core_clock_mhz = 1500,
                                              .memory_clock_mhz = 7000},
                                             {.index = 11, .name = "Intel(R) Arc", .state = "idle"}}};
    EXPECT_THAT(
        rig::card_table(snapshot),
        testing::ElementsAre(
            "   #  card      state   algo         rate  accepted  rejected  wrong  core/mem MHz  temp",
            "   0  RTX 3070  mining  kawpow  30.5 MH/s         0         0      0     1500/7000  61 C",
            "  11  Arc       idle                0 H/s         0         0      0             -     -"));
    EXPECT_THAT(rig::money_table(snapshot), testing::IsEmpty());
}

TEST(CardTable, ShowsMoneyInTheOwnersCurrencyOrElseInBitcoin) {
    const auto table_of = [](const rig::MoneySnapshot& money, const std::string& choice) {
        return rig::money_table(
            {.money = money, .devices = {{.pool = "eu", .choice = choice, .money = money}}});
    };
    EXPECT_THAT(table_of({1e-5, 0.84, 0.8432, -0.0032}, "resting"),
                testing::ElementsAre("    #  pool  revenue/day  cost/day  profit/day  last choice",
                                     "    0  eu           0.84      0.84     -0.0032  resting",
                                     "  rig               0.84      0.84     -0.0032"));
    EXPECT_THAT(table_of({1e-5}, ""),
                testing::ElementsAre("    #  pool     revenue/day", "    0  eu    0.00001000 BTC",
                                     "  rig        0.00001000 BTC"));
}

}  // namespace
}  // namespace adit::test
