// A pool's coin, scheme and wallet, and the config that is made of flags.
#include <gmock/gmock.h>

#include <random>

#include "config/coins.hpp"
#include "config/import.hpp"
#include "config/placeholder.hpp"
#include "platform/format.hpp"

namespace adit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

config::Config with_pool_keys(const std::string& keys, const config::Flags& flags = {},
                              const std::string& scheme = "stratum+tcp") {
    return config::parse("[[pool]]\nurl = '" + scheme + "://a:1'\nuser = 'me'\n" + keys, "adit.toml", flags);
}

/// The coin, the algorithm and the personalization; or the error.
std::string mined_as(const std::string& keys, const config::Flags& flags = {}) {
    try {
        const pool::Settings pool = with_pool_keys(keys, flags).pools.at(0);
        return formatted("{}|{}|{}", pool.coin, pool.algorithm->name, pool.personalization);
    } catch (const config::Error& error) {
        return error.what();
    }
}

TEST(PoolCoin, ImpliesTheAlgorithmAndItsConventions) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"coin = ' qtc '", "QTC|quantus|"},
        {"coin = 'Ethereum Classic'", "ETC|etchash|"},
        {"coin = 'XTM-C29'", "XTM|cuckaroo29|"},
        {"coin = 'BTG'", "BTG|equihash_144_5|BgoldPoW"},
        {"coin = 'BTG'\npersonalization = 'BitcoinZ'", "BTG|equihash_144_5|BitcoinZ"},
        {"coin = 'XNA'\nalgo = 'kawpow'", "XNA|neurai|"},
        {"coin = 'ETC'\nalgo = 'ethash'", "ETC|etchash|"},
        {"coin = 'GST'\nalgo = 'gostd'", "GST|gostcoin|"},
        {"coin = 'ETC'\nalgo = 'etchash_mordor'", "ETC|etchash_mordor|"},
        {"coin = 'DGB'\nalgo = 'scrypt'", "DGB|scrypt|"},
        {"coin = 'BTG'\nalgo = 'quark'", "BTG|quark|"},
        {"coin = 'new1'\nalgo = 'kawpow'", "NEW1|kawpow|"},
        {"coin = ''\nalgo = 'kawpow'", "|kawpow|"},
        {"coin = 'new1'",
         "adit.toml:4: pool.coin: adit does not know the algorithm of NEW1; name the pool's with algo"},
        {"coin = 'DGB'",
         "adit.toml:4: pool.coin: DGB has several algorithms (sha256d, scrypt); name the pool's with algo"},
    };
    for (const auto& [keys, expected] : cases) EXPECT_EQ(mined_as(keys), expected) << keys;
    EXPECT_THAT(mined_as("coin = '<b>'\nalgo = 'x11'"), HasSubstr("must be a coin's tag"));
    EXPECT_THAT(mined_as("coin = '" + std::string(33, 'A') + "'\nalgo = 'x11'"), HasSubstr("32 letters"));
}

TEST(PoolCoin, OfAFlagDisplacesWhatTheFileSaysOfAnother) {
    const std::string zero = "coin = 'ZER'\nalgo = '192_7'\npersonalization = 'ZERO_PoW'";
    EXPECT_EQ(mined_as(zero, {.coin = "ravencoin"}), "RVN|kawpow|");
    EXPECT_EQ(mined_as(zero, {.coin = "ycash"}), "YEC|equihash_192_7|ZcashPoW");
    EXPECT_EQ(mined_as("coin = 'RVN'", {.algorithm = "etchash"}), "|etchash|");
    EXPECT_EQ(mined_as("coin = 'XNA'", {.algorithm = "kawpow"}), "XNA|neurai|");
    EXPECT_EQ(mined_as("algo = 'neurai'", {.coin = "new1"}), "NEW1|neurai|");

    const std::vector<std::string> urls = {"stratum+tcp://b:2"};
    EXPECT_EQ(mined_as("coin = 'XNA'", {.urls = urls}), "XNA|neurai|");
    EXPECT_EQ(mined_as("coin = 'XNA'", {.urls = urls, .algorithm = "kawpow"}), "|kawpow|");
    EXPECT_THAT(mined_as("coin = 'XNA'", {.urls = urls, .coin = "DGB"}),
                HasSubstr("--coin: DGB has several"));
}

TEST(PoolCoin, EachKnownOneGoesByItsTag) {
    for (const config::Coin& coin : config::known_coins()) {
        const algo::Algorithm& algorithm = algo::find(coin.algorithm);
        EXPECT_EQ(config::parse_coin(std::string(coin.tag)), coin.tag);
        EXPECT_EQ(config::conventions_of(coin.tag, &algorithm).algorithm, &algorithm) << coin.tag;
        EXPECT_EQ(pool::is_personalization(coin.personalization),
                  std::ranges::count(algorithm.pool_keys, "personalization") > 0)
            << coin.tag;
    }
}

TEST(PoolScheme, ChoosesTheDialect) {
    const auto dialect_of = [](const std::string& scheme, const std::string& keys = "algo = 'etchash'") {
        const pool::Settings pool = with_pool_keys(keys, {}, scheme).pools.at(0);
        return pool.url() + " " + pool.dialect;
    };
    EXPECT_EQ(dialect_of("stratum2+tcp"), "stratum+tcp://a:1 ethereum_stratum");
    EXPECT_EQ(dialect_of("EthStratum+SSL"), "stratum+ssl://a:1 ethereum_stratum");
    EXPECT_EQ(dialect_of("ethproxy+tcp", "algo = 'etc'\ndialect = 'auto'"), "stratum+tcp://a:1 eth_proxy");
    EXPECT_EQ(dialect_of("stratum2+tcp", "algo = 'kawpow'"), "stratum+tcp://a:1 ");
    EXPECT_THROW(dialect_of("stratum2+tcp", "algo = 'etc'\ndialect = 'eth_proxy'"), config::Error);
    for (const char* scheme : {"stratum+http", "zmp+tcp", "ethproxy", "stratum+tcp+ssl"})
        EXPECT_THROW(dialect_of(scheme), config::Error) << scheme;

    EXPECT_THAT(with_pool_keys("algo = 'kawpow'", {}, "ethproxy+tcp").warnings,
                ElementsAre("adit.toml:2: pool.url: eth-proxy has no effect for kawpow"));
    EXPECT_THAT(with_pool_keys("algo = 'zano'", {}, "ethproxy+tcp").warnings, ElementsAre());
}

TEST(Placeholder, IsWhatAnExampleHasForAWallet) {
    for (const char* user : {"WALLET",
                             "WALLET.{rig}",
                             "WALLET/{rig}",
                             "YOUR_WALLET_ADDRESS.rig0",
                             "YOUR_ADDRESS",
                             "<wallet>.<rig>",
                             "%WAL%.%WORKER_NAME%",
                             "$WALLET",
                             "{address}",
                             "YourRvnAddress",
                             "0xYOUR_ETC_WALLET",
                             "RVN:YOUR_ADDRESS.rig",
                             "ergo-wallet-here",
                             "wallet_address",
                             "ETC_WALLET",
                             "wallet.worker",
                             "your_username.1",
                             "0x...",
                             "0x12ab...cd",
                             "0x0000000000000000000000000000000000000000",
                             "XXXXXXXX",
                             "INSERT_WALLET",
                             ".rig1"})
        EXPECT_TRUE(config::is_placeholder(user)) << user;
}

TEST(Placeholder, IsNoWalletOrAccount) {
    for (const char* user :
         {"", "wallet", "mywallet.rig", "CryptoWallet", "bob_wallet", "yourself", "Youri.worker", "user1",
          "KRXAB12CD/rig", "{rig}", "farm-{RIG}", "me@example.org", "somewhere", "xxx", "miner.WALLET",
          "bob.%WORKER_NAME%", "solo:cfx:aak2rra2njvd77.rig", "ADDRESSBOOK", "4Adu9+5000"})
        EXPECT_FALSE(config::is_placeholder(user)) << user;

    std::mt19937 random(1);
    for (const std::string_view digits : {"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz",
                                          "0123456789abcdef", "0123456789ABCDEF"}) {
        for (int round = 0; round < 100; ++round) {
            std::string wallet = digits.size() == 16 ? "0x" : "";
            for (size_t count = 26 + random() % 70; count > 0; --count)
                wallet += digits[random() % digits.size()];
            EXPECT_FALSE(config::is_placeholder(wallet + ".worker")) << wallet;
        }
    }
}

TEST(Placeholder, IsNamedWhereItWasGiven) {
    const auto warnings = [](const std::string& text, const config::Flags& flags = {}) {
        return config::parse("[[pool]]\nalgo = 'x11'\n" + text, "adit.toml", flags).warnings;
    };
    const std::string pool = "url = 'stratum+tcp://a:1'\nuser = 'WALLET.{rig}'";
    EXPECT_THAT(warnings(pool), ElementsAre(HasSubstr("adit.toml:4: pool.user: is a placeholder")));
    EXPECT_THAT(warnings(pool, {.user = "me"}), ElementsAre());
    EXPECT_THAT(warnings(pool, {.urls = {"stratum+tcp://b:1", "stratum+tcp://c:1"}}),
                ElementsAre(HasSubstr("-u: is a placeholder")));
    EXPECT_THAT(warnings("url = 'http://a:1'\nuser = 'USERNAME'\naddress = 'YOUR_ADDRESS'"),
                ElementsAre(HasSubstr("pool.address: is a placeholder")));
    EXPECT_THAT(
        config::import_ccminer(R"({"algo": "x11", "url": "stratum+tcp://a:1", "user": "WALLET"})", "a")
            .warnings,
        ElementsAre(HasSubstr("is a placeholder")));
}

config::Flags random_line_flags(std::mt19937& random) {
    const auto any = [&](std::vector<std::string> texts) { return texts[random() % texts.size()]; };
    const auto maybe = [&](auto value) { return random() % 3 == 0 ? std::optional(value) : std::nullopt; };
    const auto user = [&] {
        return any({"me", " W.{RIG} ", "a\"b\\c'd", "caf\u00e9 #1", "cfx:aa/me@example.org"});
    };
    const auto password = [&] { return any({"x", "", " d=1\t", "a\nb", "'''\u00a0\x7f"}); };

    config::Flags flags{.algorithm = any({"ETCHASH", "kawpow", "144_5", "heavy", "qpow", "scrypt"}),
                        .coin = maybe(any({"xna", "BTG", "ethw", "new1"})),
                        .user = user(),
                        .password = maybe(password()),
                        .worker = maybe(any({"rig 1", "7"})),
                        .proxy = maybe(any({"a:1", "socks5h://u:p%40@a:1"})),
                        .difficulty_factor = maybe(1.0 / 3),
                        .address = maybe(std::string("Addr1")),
                        .vote = maybe(uint16_t{7}),
                        .personalization = maybe(any({"auto", "Safecoin"})),
                        .tls = random() % 4 == 0,
                        .no_extranonce = random() % 4 == 0,
                        .job_timeout_s = maybe(1e9),
                        .api_listen = maybe(any({"", "127.0.0.1:1", "[::]:2"})),
                        .ccminer_listen = maybe(std::string("0.0.0.0:3")),
                        .stop_temp_c = maybe(80.5)};
    if (random() % 3 == 0) flags.api_allow = {platform::Subnet::parse("10.0.0.0/8")};
    if (random() % 3 == 0) flags.devices = {"2", "03:00.0"};
    if (random() % 3 == 0) flags.power_limits_w = {std::nullopt, 150};
    const bool has_logins = random() % 2 == 0;
    for (size_t count = 1 + random() % 3; count > 0; --count) {
        const bool is_node = flags.algorithm == "scrypt" && random() % 2 == 0;
        flags.urls.push_back(is_node ? any({"http://a:1", "https://b/key?c=d"})
                                     : any({"stratum+tcp://A:1", "stratum2+ssl://[::1]:2",
                                            "ethproxy+tcp://c:3", "stratum+tcp://qtc.kryptex.network:7"}));
        if (!has_logins || flags.urls.size() == 1) continue;
        flags.backup_users.push_back(user());
        if (flags.password) flags.backup_passwords.push_back(password());
    }
    return flags;
}

TEST(ImportedFlags, HaveTheEffectOfTheFlags) {
    std::mt19937 random(1);
    for (int round = 0; round < 60; ++round) {
        const config::Flags flags = random_line_flags(random);
        const std::string toml = config::import_flags(flags, "cpu").toml;
        config::Config wanted = config::from_flags(flags);
        wanted.backend = "cpu";
        wanted.devices = flags.devices;
        const config::Config got = config::parse(toml, "adit.toml");
        EXPECT_EQ(config::to_json(got), config::to_json(wanted)) << toml;
        EXPECT_TRUE(got.pools == wanted.pools) << toml;
    }
}

TEST(ImportedFlags, RefuseWhatAConfigCannotHold) {
    config::Flags flags{.urls = {"stratum+tcp://a:1"}, .algorithm = "x11", .user = "me", .password = "\xff"};
    EXPECT_THROW(config::import_flags(flags, {}), config::Error);
    flags.password.reset();
    flags.devices = {"0\"]"};
    EXPECT_THROW(config::import_flags(flags, {}), config::Error);
}

}  // namespace
}  // namespace adit::test
