#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "config/config.hpp"
#include "platform/time_zone.hpp"
#include "profit/price.hpp"

namespace adit::test::prices {
namespace {

using nlohmann::json;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::chrono_literals;

constexpr double noon = 1'790'000'000;

/// Its miners get 720 blocks of 3 coins a day, or 0.0216 BTC, for 1 TH/s.
json ergo(const json& changes = json::object()) {
    json entry = {{"tag", "ERG"},          {"algorithm", "Autolykos"},
                  {"block_time", "120.0"}, {"block_reward", 3},
                  {"nethash", 1e12},       {"exchange_rate", 1e-5},
                  {"exchange_rate24", 7},  {"exchange_rate_curr", "BTC"},
                  {"btc_revenue", "0.5"},  {"lagging", false},
                  {"timestamp", noon}};
    entry.merge_patch(changes);
    return entry;
}

std::vector<profit::Listing> listed(const json& coins) {
    return profit::parse_listings(json{{"coins", coins}}.dump(), 77);
}

profit::Quote quote(const json& coins, const char* tag = "ERG", const char* algorithm = "autolykos2") {
    return profit::coin_quote(listed(coins), {tag, &algo::find(algorithm)});
}

template <class Call>
std::string refusal(Call call) {
    try {
        call();
    } catch (const std::exception& error) {
        return error.what();
    }
    return "";
}

config::Config profit_config(const std::string& sections) {
    return config::parse("pool = [{url = 'stratum+tcp://a:1', user = 'me', coin = 'DASH'}]\n" + sections,
                         "/etc/adit/adit.toml");
}

TEST(Listings, GiveTheShareOfADaysRewardsThatOneHashASecondEarns) {
    const profit::Quote found = quote({{"Ergo", ergo()}});
    EXPECT_THAT(found.value, DoubleNear(2.16e-14, 1e-24));
    EXPECT_EQ(found.time, noon);
    EXPECT_THAT(found.most_rate * found.value, DoubleNear(0.02, 1e-9));
    EXPECT_EQ(quote({{"Ergo", ergo({{"exchange_rate", 1e-9}})}}).most_rate, 1e12);
    EXPECT_EQ(quote({{"Ergo", ergo({{"timestamp", nullptr}})}}).time, 77);
    EXPECT_EQ(quote({{"Ergo", ergo({{"tag", " erg"}, {"block_time", 120}, {"nethash", "1e12"}})}}).value,
              found.value);
}

TEST(Listings, AreMatchedByTagAndAlgorithm) {
    const json coins = {{"Qubitcoin", ergo({{"tag", "QTC"}, {"algorithm", "Qhash"}, {"block_reward", 1}})},
                        {"Quantus", ergo({{"tag", "QTC"}, {"algorithm", "QPoW"}, {"block_reward", 6}})},
                        {"Junk", 5}};
    EXPECT_THAT(quote(coins, "QTC", "quantus").value, DoubleNear(4.32e-14, 1e-24));
    EXPECT_THAT(refusal([&] { quote(coins, "QTC", "x11"); }), HasSubstr("and not for x11"));
    EXPECT_EQ(refusal([&] { quote(coins); }), "it is not listed");
    EXPECT_EQ(refusal([&] { quote({{"One", ergo()}, {"Two", ergo()}}); }), "it is listed twice");

    const std::vector<std::pair<const char*, const char*>> names = {{"KawPow", "neurai"},
                                                                    {"Ethash", "octaspace"},
                                                                    {"Etchash", "etchash"},
                                                                    {"Zhash", "equihash_144_5"},
                                                                    {"EquihashZero", "equihash_192_7"},
                                                                    {"Equihash (192,7)", "equihash_192_7"},
                                                                    {"Equihash", "equihash_200_9"},
                                                                    {"SHA-256", "sha256d"},
                                                                    {"ProgPowZ", "progpowz"},
                                                                    {"Karlsenhash", "karlsenhashv2"},
                                                                    {"Xelishashv3", "xelishash3"},
                                                                    {"Cuckaroo29", "cuckaroo29"}};
    for (const auto& pair : names)
        EXPECT_EQ(refusal([&] {
                      quote({{"A", ergo({{"algorithm", pair.first}})}}, "ERG", pair.second);
                  }),
                  "")
            << pair.first;
    EXPECT_NE(refusal([] { quote({{"A", ergo({{"algorithm", "Xelishashv2"}})}}, "ERG", "xelishash3"); }), "");
    EXPECT_NE(refusal([] { quote({{"A", ergo({{"algorithm", "KawPow"}})}}, "ERG", "firopow"); }), "");
}

TEST(Listings, BitcoinsOwnEntryIsInDollars) {
    const json coins = {
        {"Bitcoin", ergo({{"tag", "BTC"}, {"algorithm", "SHA-256"}, {"exchange_rate", 84000}})}};
    EXPECT_EQ(profit::btc_quote(listed(coins)).value, 84000);
    EXPECT_THAT(quote(coins, "BTC", "sha256d").value, DoubleNear(2160 / 1e12, 1e-18));
    EXPECT_EQ(refusal([] { profit::btc_quote(listed({{"Ergo", ergo()}})); }), "it is not listed");
}

TEST(Listings, RefuseWhatCannotBeTrue) {
    const std::vector<std::pair<json, const char*>> cases = {
        {{{"nethash", 0}}, "its nethash of 0 is absurd"},
        {{{"nethash", nullptr}}, "its nethash is missing"},
        {{{"block_time", "NaN"}}, "its block_time is missing, or no number"},
        {{{"block_time", "0.0"}}, "its block_time of 0 is absurd"},
        {{{"block_reward", -3}}, "its block_reward of -3 is absurd"},
        {{{"block_reward", 1e12}}, "it is absurd, at 7.2e+09 BTC a day"},
        {{{"exchange_rate", 0}}, "its exchange_rate of 0 is absurd"},
        {{{"exchange_rate", 1e30}}, "its exchange_rate of 1e+30 is absurd"},
        {{{"exchange_rate", {1}}}, "its exchange_rate is missing"},
        {{{"exchange_rate_curr", "USD"}}, "it is not quoted in bitcoin"},
        {{{"lagging", true}}, "it is stale"}};
    for (const auto& each : cases)
        EXPECT_THAT(refusal([&] { quote({{"Ergo", ergo(each.first)}}); }), HasSubstr(each.second));
}

TEST(Listings, RefuseOtherTextsAndTakeAListAsAnEditorSavesIt) {
    const auto problem = [](const std::string& text) {
        return refusal([&] { profit::parse_listings(text, 0); });
    };
    EXPECT_EQ(problem("<html>"), "it is not JSON");
    EXPECT_EQ(problem(""), "it is not JSON");
    EXPECT_THAT(problem("[]"), HasSubstr("has no \"coins\""));
    EXPECT_THAT(problem(R"({"coins": [1]})"), HasSubstr("has no \"coins\""));
    EXPECT_EQ(problem(std::string(profit::max_list_bytes + 1, '[')), "it is larger than 1 MB");
    EXPECT_EQ(problem(R"({"coins": {"A": )" + std::string(20'000, '[') + std::string(20'000, ']') + "}}"),
              "");
    EXPECT_EQ(
        profit::parse_listings("\ufeff{\r\n\"coins\": {\"Ergo\": " + ergo().dump() + "}}\r\n", 0).size(), 1);
}

TEST(Price, GoesStaleAndDistrustsTheFuture) {
    const config::Profit rules;
    profit::Price price;
    EXPECT_EQ(price.problem(noon, rules), "it has not been read");
    price.take({5, noon}, Instant(), rules);
    EXPECT_EQ(price.problem(noon + 7200, rules), "");
    EXPECT_THAT(price.problem(noon + 7201, rules), HasSubstr("stale"));
    EXPECT_EQ(price.problem(noon - 3600, rules), "");
    EXPECT_THAT(price.problem(noon - 3601, rules), HasSubstr("check this rig's clock"));
}

TEST(Price, AveragesNoiseFollowsNewsAndWaitsOutAnAbsurdJump) {
    const config::Profit rules;
    profit::Price price;
    const Instant start;
    price.take({100, noon}, start, rules);
    price.take({110, noon}, start + 30min, rules);
    EXPECT_THAT(price.mean(), DoubleNear(106.32, 0.01));
    EXPECT_EQ(price.latest().value, 110);
    price.take({200, noon}, start + 31min, rules);
    EXPECT_EQ(price.mean(), 200);

    price.take({2100, noon}, start + 32min, rules);
    EXPECT_THAT(price.problem(noon, rules), HasSubstr("absurd, having risen by a factor of 10.5"));
    price.take({19, noon}, start + 150min, rules);
    EXPECT_THAT(price.problem(noon, rules), HasSubstr("fallen"));
    price.take({19, noon}, start + 151min, rules);
    EXPECT_EQ(price.problem(noon, rules), "");
    EXPECT_EQ(price.mean(), 19);

    price.trust_next();
    price.take({5000, noon}, start + 152min, rules);
    EXPECT_EQ(price.problem(noon, rules), "");
}

TEST(ProfitConfig, IsOffByDefaultAndHidesItsUrls) {
    const config::Profit plain = profit_config("[profit]\nsource = 'coins.json'").profit;
    EXPECT_FALSE(plain.switches || plain.pauses_at_loss || plain.has_currency());
    EXPECT_EQ(plain.source->path, "/etc/adit/coins.json");

    const config::Config config = profit_config(
        "[Profit]\nSource = ' HTTPS://prices.example/coins.json?token=hush '\nbtc_price = "
        "'http://b.example/hush'");
    EXPECT_EQ(config.profit.source->url->whole, "https://prices.example/coins.json?token=hush");
    EXPECT_THAT(config::to_json(config), testing::AllOf(HasSubstr("prices.example"), Not(HasSubstr("hush"))));
}

TEST(ProfitConfig, NamesWhatIsWrongOrHasNoEffect) {
    const std::vector<std::pair<const char*, const char*>> faults = {
        {"[profit]\nsource = ''", "profit.source: is empty"},
        {"[profit]\nsource = 'ftp://a/b'", "profit.source: must start with https://"},
        {"[profit]\nsource = 'whattomine.com/coins.json'", "start it with https://"},
        {"[profit]\nbtc_price = '84,000'", "profit.btc_price: write the number without quotes"},
        {"[profit]\nbtc_price = 0", "profit.btc_price: must be"},
        {"[profit]\nrefresh_s = 7200", "profit.refresh_s: refresh_s must be less than max_age_s"},
        {"[power]\nprice_per_kwh = nan", "power.price_per_kwh: must be"},
        {"[[schedule]]\ndays = 'sun'", "a cap_w or a price_per_kwh"}};
    for (const auto& each : faults)
        EXPECT_THAT(refusal([&] { profit_config(each.first); }), HasSubstr(each.second));

    EXPECT_THAT(profit_config("[profit]\nswitch = true").warnings,
                ElementsAre(HasSubstr("profit.switch: has no effect without profit.source")));
    EXPECT_THAT(profit_config("[profit]\nsource = 'a'\npause_at_loss = true").warnings,
                ElementsAre(HasSubstr("without profit.btc_price"), HasSubstr("without power.price_per_kwh")));
    EXPECT_THAT(
        config::parse("pool = [{url = 'stratum+tcp://a:1', user = 'me', algo = 'x11'}]\nprofit.source = 'a'",
                      "f")
            .warnings,
        ElementsAre(HasSubstr("has no price for pool a:1; give that pool its coin's tag")));
}

TEST(ProfitConfig, CardSettingsForAnAlgorithmHoldForAPoolThatNamesItBesideACoin) {
    const auto limit_for = [](const std::string& pool_keys, const std::string& more) {
        const config::Config config =
            config::parse("[[gpu]]\nalgo = 'kawpow'\npower_limit_w = 130\n" + more +
                              "[[pool]]\nurl = 'stratum+tcp://a:1'\nuser = 'me'\n" + pool_keys,
                          "f");
        return config::settings_for(config.gpus, {}, config.pools[0].algorithm).controls.power_limit_w;
    };
    EXPECT_EQ(limit_for("coin = 'XNA'\nalgo = 'kawpow'", ""), 130);
    EXPECT_EQ(limit_for("coin = 'XNA'\nalgo = 'kawpow'", "[[gpu]]\npower_limit_w = 140\n"), 140);
    EXPECT_EQ(limit_for("coin = 'XNA'\nalgo = 'kawpow'", "[[gpu]]\nalgo = 'neurai'\nfan_percent = 70\n"),
              std::nullopt);
    EXPECT_EQ(limit_for("algo = 'neurai'", ""), std::nullopt);
}

TEST(ProfitConfig, TheLastScheduledPriceThatHoldsWinsAndPausesNothing) {
    const config::Config config = profit_config(
        "[power]\nprice_per_kwh = 0.3\n"
        "[[schedule]]\nfrom = '22:00'\nto = '06:00'\nprice_per_kwh = 0.1\n"
        "[[schedule]]\nfrom = '03:00'\nto = '04:00'\nprice_per_kwh = -0.02\n"
        "[[schedule]]\nfrom = '05:00'\nto = '07:00'\ncap_w = 500\n");
    platform::use_time_zone("UTC");
    const auto at = [&](int hour) {
        return config::price_at(hour * 3600L, config.price_per_kwh, config.schedule);
    };
    EXPECT_THAT((std::array{at(21), at(22), at(3), at(5), at(6)}), ElementsAre(0.3, 0.1, -0.02, 0.1, 0.3));
    EXPECT_EQ(config::allowance_at(3 * 3600L, std::nullopt, config.schedule), config::Allowance{});
    platform::use_time_zone("");
}

}  // namespace
}  // namespace adit::test::prices
