#include <gmock/gmock.h>

#include "config/config.hpp"

namespace adit::test {
namespace {

config::Config with_gpus(const std::string& entries, const config::Flags& flags = {}) {
    return config::parse(
        R"(pool = [{name = "a", url = "stratum+tcp://a.example:1", user = "u", algo = "quark"},
                                    {name = "B", url = "stratum+tcp://b.example:1", user = "u", algo = "x11"}])"
        "\n" +
            entries,
        "adit.toml", flags);
}

config::CardIdentity third_card() {
    return {2, "0000:0a:00.0", "GPU-12ab", "NVIDIA GeForce RTX 3060 Ti"};
}

TEST(GpuConfig, MatchesByNumberAddressUuidOrModel) {
    for (const char* match :
         {"all", " ALL ", "2", "0A:00.0", "00000000:0a:00.0", "gpu-12AB", "3060", "rtx 3060 ti"})
        EXPECT_TRUE(with_gpus("[[gpu]]\nmatch = '" + std::string(match) + "'").gpus[0].matches(third_card()))
            << match;
    for (const char* match : {"0", "30", "0b:00.0", "GPU-12", "3070"})
        EXPECT_FALSE(with_gpus("[[gpu]]\nmatch = '" + std::string(match) + "'").gpus[0].matches(third_card()))
            << match;
    EXPECT_TRUE(with_gpus("[[gpu]]\nmatch = 2").gpus[0].matches(third_card()));
}

TEST(GpuConfig, LaterEntriesOverrideKeyByKey) {
    const config::Config config = with_gpus(R"([[gpu]]
        power_limit_w = 120
        fan_percent = 70
        stop_temp_c = 85
        resume_temp_c = 75
        [[gpu]]
        match = "3060"
        pools = ["b", "a"]
        target_temp_c = 60
        stop_temp_c = 70
        [[gpu]]
        algo = "X11"
        power_limit_w = 150
        [[gpu]]
        match = "3070"
        power_limit_w = 200)");
    const config::GpuSettings quark =
        config::settings_for(config.gpus, third_card(), config.pools[0].algorithm);
    EXPECT_EQ(quark.controls, (hardware::Controls{.power_limit_w = 120, .target_temp_c = 60}));
    EXPECT_EQ(quark.pools, (std::vector<size_t>{1, 0}));
    EXPECT_EQ(quark.stop_temp_c, 70);
    const config::GpuSettings x11 =
        config::settings_for(config.gpus, third_card(), config.pools[1].algorithm);
    EXPECT_EQ(x11.controls.power_limit_w, 150);
    EXPECT_EQ(x11.places.at("power_limit_w"), "adit.toml:15: gpu.power_limit_w");
    EXPECT_EQ(config::settings_for({}, third_card(), nullptr).controls, hardware::Controls{});
}

config::CardIdentity card_beside_nvidia(const std::string& name, size_t index = 20) {
    return {index, "0000:0c:00.0", "5eed", name, platform::Vendor::amd, true};
}

TEST(GpuConfig, OnlyAMatchThatNoNvidiaCardCouldHaveNamesAnotherMakersCard) {
    const auto limit_w = [](const std::string& match, const config::CardIdentity& card) {
        const config::Config config = with_gpus("[[gpu]]\npower_limit_w = 120\nmatch = '" + match + "'");
        EXPECT_TRUE(config.gpus[0].matches(card)) << match;
        return config::settings_for(config.gpus, card, nullptr).controls.power_limit_w;
    };
    const config::CardIdentity radeon = card_beside_nvidia("AMD Radeon PRO W7900 XTX 48GB (gfx1030)");
    const config::CardIdentity arc = card_beside_nvidia("Intel(R) Arc(TM) A750 Graphics", 2);
    for (const char* match : {"20", "0c:00.0", "5EED", "amd", "Radeon PRO", "W7900", "gfx1030"})
        EXPECT_EQ(limit_w(match, radeon), 120) << match;
    for (const char* match : {"all", "pro", "TX", "48GB", "1030"})
        EXPECT_EQ(limit_w(match, radeon), std::nullopt) << match;
    for (const char* match : {"Arc", "A750", "arc(tm) a750"}) EXPECT_EQ(limit_w(match, arc), 120) << match;
    for (const char* match : {"2", "750", "Graphics"}) EXPECT_EQ(limit_w(match, arc), std::nullopt) << match;
}

TEST(GpuConfig, AnUnnamedCardGetsFansAndTemperaturesAndIsToldOfTheRest) {
    const std::string for_all =
        "[[gpu]]\npower_limit_w = 120\ncore_clock_mhz = 1400\nmemory_clock_mhz = 810\ncore_offset_mhz = 100\n"
        "memory_offset_mhz = 2000\nfan_percent = 70\nstop_temp_c = 80\n";
    const config::Config config = with_gpus("[[gpu]]\nmatch = 'Radeon'\npower_limit_w = 190\n" + for_all);
    config::CardIdentity card = card_beside_nvidia("AMD Radeon RX 6800");
    const config::GpuSettings settings = config::settings_for(config.gpus, card, nullptr);
    EXPECT_EQ(settings.controls, (hardware::Controls{.power_limit_w = 190, .fan_percent = 70}));
    EXPECT_EQ(settings.stop_temp_c, 80);
    EXPECT_EQ(settings.places.at("power_limit_w"), "adit.toml:5: gpu.power_limit_w");
    EXPECT_THAT(config::match_warnings(config.gpus, std::array{card}),
                testing::ElementsAre(testing::StartsWith(
                    "card 20 (AMD Radeon RX 6800) does not get core_clock_mhz, memory_clock_mhz, "
                    "core_offset_mhz, memory_offset_mhz: ")));

    card.must_be_named = false;
    EXPECT_EQ(config::settings_for(config.gpus, card, nullptr).controls.memory_offset_mhz, 2000);
    EXPECT_EQ(config::withheld_warning(config.gpus, card), "");
}

TEST(GpuConfig, EachMemberOfAListIsJudgedAsALoneOne) {
    const config::Config config = with_gpus(
        "[[gpu]]\nmatch = [2, 'RX 6800', ' Pro ', 7]\npools = ['b']\npower_limit_w = 120\nfan_min_percent = "
        "40");
    const auto controls = [&](const config::CardIdentity& card) {
        return config::settings_for(config.gpus, card, nullptr).controls;
    };
    const hardware::Controls both{.power_limit_w = 120, .fan_min_percent = 40};
    const config::CardIdentity named = card_beside_nvidia("AMD Radeon RX 6800");
    const config::CardIdentity unnamed = card_beside_nvidia("AMD Radeon PRO W7900", 21);
    EXPECT_EQ(controls(third_card()), both);
    EXPECT_EQ(controls(named), both);
    EXPECT_EQ(controls(unnamed), hardware::Controls{.fan_min_percent = 40});
    EXPECT_EQ(controls({3, "", "", "RTX 3070"}), hardware::Controls{});
    EXPECT_EQ(config::settings_for(config.gpus, named, nullptr).pools, std::vector<size_t>{1});
    EXPECT_THAT(config::match_warnings(config.gpus, std::array{third_card(), named, unnamed}),
                testing::ElementsAre(testing::HasSubstr("gpu.match: '7' matches no card"),
                                     testing::StartsWith("card 21 ")));

    std::string json = config::to_json(config);
    std::erase_if(json, [](char letter) { return letter == ' ' || letter == '\n'; });
    EXPECT_THAT(
        json,
        testing::HasSubstr(
            R"("gpu":[{"match":["2","RX6800","Pro","7"],"pools":["B"],"power_limit_w":120.0,"fan_min_percent":40}])"));
}

TEST(GpuConfig, TheLimitsOfCcminersFlagStayWithNvidiaCardsWhenNumbersShift) {
    config::Flags flags;
    flags.power_limits_w = {120, 130};
    const config::Config config = with_gpus("", flags);
    const config::CardIdentity card = card_beside_nvidia("AMD Radeon RX 6800", 1);
    EXPECT_EQ(config::settings_for(config.gpus, card, nullptr).controls, hardware::Controls{});
    EXPECT_THAT(config::withheld_warning(config.gpus, card),
                testing::HasSubstr("does not get power_limit_w"));
}

TEST(GpuConfig, NamesWhatCannotBeMeant) {
    std::string repeated_member;
    for (int i = 0; i < 257; ++i) repeated_member += "0,";
    const std::pair<std::string, std::string> cases[] = {
        {"[[gpu]]\npools = ['c']", "adit.toml:4: gpu.pools: no pool is named 'c'; the names are a, B"},
        {"[[gpu]]\npools = []", "gpu.pools: is empty"},
        {"[[gpu]]\npools = ['a', 'A']", "names 'a' twice"},
        {"[[gpu]]\npools = ['a']\nalgo = 'x11'", "gpu.pools: cannot stand with algo"},
        {"[[gpu]]\nmatch = ' '", "gpu.match: is empty"},
        {"[[gpu]]\nmatch = []", "gpu.match: is empty"},
        {"[[gpu]]\nmatch = [0, '']", "gpu.match: has an empty member"},
        {"[[gpu]]\nmatch = [[0]]", "gpu.match: must hold only text in quotes or whole numbers"},
        {"[[gpu]]\nmatch = [\"a\\nb\"]", "gpu.match: holds a control character"},
        {"[[gpu]]\nmatch = [" + repeated_member + "]", "gpu: there may be 256 entries at most"},
        {"[[gpu]]\nfan_min_percent = 60\nfan_max_percent = 50",
         "gpu.fan_min_percent: must not be above fan_max_percent"},
        {"[[gpu]]\nfan_min_percent = 60\nfan_percent = 50", "gpu.fan_percent: must not be below"},
        {"[[gpu]]\nfan_max_percent = 40\nfan_percent = 50", "gpu.fan_percent: must not be above"},
        {"[[gpu]]\nfan_max_percent = 0", "gpu.fan_max_percent: must be from 1 to 100"},
        {"[[gpu]]\nfan_percent = 50\ntarget_temp_c = 60", "cannot stand with fan_percent"},
        {"[[gpu]]\nstop_temp_c = 70\nresume_temp_c = 70", "gpu.resume_temp_c: must be below stop_temp_c"},
        {"[[gpu]]\nstop_temp_c = false", "gpu.stop_temp_c: must be a number, without quotes, or \"off\""},
        {"[[gpu]]\nstop_memory_temp_c = '100'", "gpu.stop_memory_temp_c: must be a number"},
        {"[api]\nallow = []", "api.allow: is empty"},
        {"[api]\nallow = ['lan']", "api.allow: 'lan' is no IP address"},
        {"[watchdog]\nreboot = 'yes'", "watchdog.reboot: must be true or false"},
        {"[watchdog]\nreset_command = ''", "watchdog.reset_command: is empty"},
        {"[alerts]\nwebhook = 'ftp://host/key'", "alerts.webhook: must start with https://"}};
    for (const auto& each : cases) {
        EXPECT_THAT([&] { with_gpus(each.first); },
                    testing::ThrowsMessage<config::Error>(testing::HasSubstr(each.second)));
    }
}

TEST(GpuConfig, HarshCuresAreOffUnlessAskedFor) {
    const hardware::RecoverySettings recovery =
        with_gpus("[watchdog]\nreset_command = 'true'").watchdog.recovery;
    EXPECT_FALSE(recovery.reset || recovery.reboot);
}

TEST(GpuConfig, ShowsNoSecretOfAWebhookOrACommand) {
    const std::string json = config::to_json(
        with_gpus("[alerts]\nwebhook = "
                  "'https://me:hush@alerts.example/hush?k=hush'\n[watchdog]\nreboot_command = 'plug hush'"));
    EXPECT_THAT(json, testing::HasSubstr("https://alerts.example:443/***"));
    EXPECT_THAT(json, testing::Not(testing::HasSubstr("hush")));
}

TEST(GpuConfig, AMovedLineIsNoChange) {
    const config::Config before = with_gpus("[[gpu]]\nfan_percent = 50");
    EXPECT_THAT(config::changed_sections(before, with_gpus("\n\n[[gpu]]\nfan_percent = 50")),
                testing::IsEmpty());
    EXPECT_THAT(
        config::changed_sections(before, with_gpus("[[gpu]]\nfan_percent = 60\n[network]\nfailback_s = 5")),
        testing::ElementsAre("network", "gpu"));
}

}  // namespace
}  // namespace adit::test
