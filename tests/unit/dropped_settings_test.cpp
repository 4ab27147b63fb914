#include "config/dropped_settings.hpp"

#include <gmock/gmock.h>

namespace adit::test {
namespace {

struct Replacement {
    std::string before;
    std::string after;
    std::vector<std::string> dropped;
};

void expect_dropped(const std::vector<config::CardIdentity>& cards, const std::vector<Replacement>& cases) {
    for (const auto& [before, after, dropped] : cases) {
        EXPECT_EQ(config::dropped_settings(config::top_of_config(before, ""),
                                           config::top_of_config(after, ""), cards),
                  dropped)
            << before << "\n-----\n"
            << after;
    }
}

TEST(DroppedSettings, WithNoMinerCardsAreKnownByTheirMatch) {
    expect_dropped({}, {{"[[gpu]]\npower_limit_w = 120.5\nstop_temp_c = 'off'\npools = ['a', 'b']",
                         "",
                         {R"(pools = ["a", "b"], power_limit_w = 120.5, stop_temp_c = "off" for all cards)"}},
                        {"[[gpu]]\nmatch = 1\nfan_percent = 70", "[[gpu]]\nFan_Percent = 50", {}},
                        {"[[gpu]]\nmatch = [0, 1, 2]\nfan_min_percent = 40",
                         "[[gpu]]\nmatch = 1\nfan_min_percent = 40",
                         {"fan_min_percent = 40 for cards 0, 2"}},
                        {"[[gpu]]\nalgo = 'rvn'\ncore_offset_mhz = -100",
                         "[[gpu]]\nalgo = 'etchash'\ncore_offset_mhz = -100",
                         {"core_offset_mhz = -100 for all cards on kawpow"}},
                        {"[[gpu]]\nalgo = 'rvn'\ncore_offset_mhz = 100", "[[gpu]]\ncore_offset_mhz = 50", {}},
                        {"[power]\ncap_w = 900", "[power]", {"cap_w = 900 for the rig"}},
                        {"", "[[gpu]]\nfan_percent = 50", {}}});
}

TEST(DroppedSettings, AMinersCardsAreFollowedWhateverNamesThem) {
    expect_dropped(
        {{0, "0000:01:00.0", "", "RTX 3060"}, {1, "0000:02:00.0", "", "RTX 3070"}},
        {{"[[gpu]]\nmatch = 1\npower_limit_w = 120", "[[gpu]]\nmatch = '3070'\npower_limit_w = 130", {}},
         {"[[gpu]]\npower_limit_w = 120\nfan_percent = 70",
          "[[gpu]]\nmatch = '02:00.0'\npower_limit_w = 120",
          {"power_limit_w = 120 for card 0", "fan_percent = 70 for cards 0, 1"}},
         {"[[gpu]]\nmatch = 5\npower_limit_w = 120", "", {"power_limit_w = 120 for card 5"}}});
}

}  // namespace
}  // namespace adit::test
