#include "config/format1.hpp"

#include <gmock/gmock.h>

namespace adit::test {
namespace {

using Translations = std::vector<std::pair<std::string, std::string>>;

void expect_in_format_1(const Translations& cases) {
    for (const auto& [text, expected] : cases) {
        // A section that 0.1.0 lacks has the expected text laid out in the same way.
        EXPECT_EQ(config::in_format_1(text + "\n[profit]"), config::in_format_1(expected + "\n[profit]"))
            << text;
        EXPECT_EQ(config::in_format_1(expected), expected);
    }
}

TEST(Format1, AListGivesAnEntryForEachMemberAndNoneForOtherCards) {
    expect_in_format_1(
        {{"[[gpu]]\nMatch = [1, '3070']\npower_limit_w = 120\n[[gpu]]\npower_limit_w = 130",
          "[[gpu]]\nmatch = 1\npower_limit_w = 120\n[[gpu]]\nmatch = '3070'\npower_limit_w = 120\n"
          "[[gpu]]\npower_limit_w = 130"},
         {"[gpu]\nmatch = [2]\nfan_max_percent = 80", "[[gpu]]\nmatch = 2"},
         {"[[gpu]]\nmatch = [0, 1]\nalgo = 'quantus'\ncore_offset_mhz = 200", ""}});
}

TEST(Format1, AFixedFanSpeedStaysAtItsLeast) {
    expect_in_format_1({{"[[gpu]]\nfan_min_percent = 50\n[[gpu]]\nmatch = 1\nfan_percent = 30",
                         "[[gpu]]\n[[gpu]]\nmatch = 1\nfan_percent = 50"},
                        {"[[gpu]]\nmatch = 0\nfan_min_percent = 50\n[[gpu]]\nmatch = 1\nfan_percent = 30",
                         "[[gpu]]\nmatch = 0\n[[gpu]]\nmatch = 1\nfan_percent = 30"},
                        {"[[gpu]]\nfan_min_percent = 50\nfan_max_percent = 70\ntarget_temp_c = 60",
                         "[[gpu]]\ntarget_temp_c = 60"}});
}

TEST(Format1, PricesAndLaterAlertsAreLeftOut) {
    expect_in_format_1(
        {{"[power]\ncap_w = 900\nprice_per_kwh = 0.1\n[[schedule]]\nprice_per_kwh = 0.2\npause = false\n"
          "[[schedule]]\nprice_per_kwh = 0.3\nPause = true\n[[schedule]]\ncap_w = 500",
          "[power]\ncap_w = 900\n[[schedule]]\nPause = true\n[[schedule]]\ncap_w = 500"},
         {"[schedule]\nprice_per_kwh = 0.2", ""},
         {"[alerts]\nwebhook = ['http://a', 'http://b']\nntfy = 'http://c'",
          "[alerts]\nwebhook = 'http://a'"},
         {"[alerts]\nwebhook = []", "[alerts]"}});
}

TEST(Format1, APoolIsSpelledOut) {
    const std::string pool = "[[pool]]\nurl = 'stratum+tcp://a:1'\n";
    expect_in_format_1(
        {{pool + "coin = 'rvn'", pool + "algo = 'kawpow'"},
         {pool + "coin = 'XNA'\nalgo = 'kawpow'", pool + "algo = 'kawpow'"},
         {pool + "coin = 'ETHW'", pool + "algo = 'ethash'"},
         {pool + "coin = 'NEW'", pool},
         {pool + "coin = 'NEW'\nalgo = 'x11'", pool + "algo = 'x11'"},
         {pool + "coin = 'BTG'\nPersonalization = 'Auto'",
          pool + "algo = 'equihash_144_5'\npersonalization = 'BgoldPoW'"},
         {pool + "coin = 'BTG'\npersonalization = 'OtherPoW'",
          pool + "algo = 'equihash_144_5'\npersonalization = 'OtherPoW'"},
         {pool + "coin = 'QTC'\n[[gpu]]\npools = ['a:1']", "[[gpu]]"},
         {pool + "algo = 'DaggerHashimoto'\n[[gpu]]\nalgo = 'eth'",
          pool + "algo = 'ethash'\n[[gpu]]\nalgo = 'ethash'"},
         {pool + "algo = 'RVN'", pool + "algo = 'RVN'"},
         {"[[pool]]\nURL = 'ethproxy+tls://A:1'",
          "[[pool]]\nurl = 'stratum+ssl://a:1'\ndialect = 'eth_proxy'"},
         {"[[pool]]\nurl = 'stratum2+tcp://a:1'\ndialect = 'auto'", pool + "dialect = 'ethereum_stratum'"}});
}

}  // namespace
}  // namespace adit::test
