#include "algo/kawpow/algorithm.hpp"

namespace adit::algo::kawpow {
namespace {

using Sponge = Parameters::Sponge;

constexpr Chain ravencoin = {
    .rule = {.epoch_length = 7500, .parents = 512, .known_height = 4'685'000, .seconds_per_block = 60},
    .parameters = {.letters = "rAVENCOINKAWPOW"},
    // Block 1,220,400
    .known_block = "3afceaa95517c5d22961050a93258646fa50f1e6bafbdf09f3d233f4a92675586d554b2000004c50309f1200",
    .known_hash = "000000000001358bd99973e3f711b933b43cba19fb9941bde5f3fa0ebc4e0b0c"};

constexpr Chain firo = {
    .rule = {.epoch_length = 1300,
             .parents = 512,
             .known_height = 1'440'000,
             .seconds_per_block = 150,
             .first_pages = 3U << 22,
             .last_growing_epoch = 926,
             .terminal_epoch = 650},
    .parameters = {.period = 1, .sponge = Sponge::padded},
    // From its node's tests
    .known_block = "2d794e900dcad779e658de9078d9a88eee87d75f7b09a8fdd270d3a8e76650c723f1d23c9b2cf28501000000",
    .known_hash = "00017c7de1fa499314f9e3dd3537546982073624f7d478592cf28a6d13929f2d"};

constexpr Chain evrmore = {
    .rule = {.epoch_length = 12'000,
             .parents = 512,
             .known_height = 2'000'000,
             .seconds_per_block = 60,
             .first_pages = 3U << 23},
    .parameters = {.letters = "EVRMORE-PROGPOW"},
    // Made with its own library
    .known_block = "067ef76fe75fd850c840b931a9219a128a027bf36be35cd44cc43db52da51e962af894fe72f36e3c01000000",
    .known_hash = "2774871994cfe771f91f03912490df39a330c1d84dc0c65e8255d3c154951be4"};

constexpr Chain meowcoin = {
    .rule = {.epoch_length = 7500,
             .parents = 512,
             .known_height = 2'000'000,
             .seconds_per_block = 60,
             .quadrupled_from = 110},
    .parameters =
        {.period = 6, .registers = 16, .cache_steps = 6, .math_steps = 9, .letters = "MEOWCOINMEOWPOW"},
    // Made with its node's code
    .known_block = "a21a920a83fb73eb64dc54cc45bd35ad269e168e077ff76fe860d850c941b931c8bb91fece896c0aa7960c00",
    .known_hash = "31527af57794cc6b9e5a008780b381b126b4a657e66743c4c5f0d6cfec540040"};

constexpr Chain zano = {
    .rule = {.epoch_length = 30'000, .parents = 256, .known_height = 3'900'000, .seconds_per_block = 60},
    .parameters =
        {.period = 50, .cache_steps = 12, .math_steps = 20, .math_shift = 9, .sponge = Sponge::short_seed},
    // A share at a pool
    .known_block = "b1b53f854ef610f73fe4ca24b9d7b04ef9fdb3b11a55a1f9158cbd7c36058fabef5e45708a4e11620de72d00",
    .known_hash = "000000007038d26f58fb446be2b6cc6ac97d186555c237a6f18d2be843d8d376"};

}  // namespace

Family algorithms() {
    Family family;
    const auto add = [&](AlgorithmInfo info, const Chain& chain) {
        family.push_back(std::make_unique<Kawpow>(std::move(info), chain));
    };
    // Ravencoin's pools take 0xff * 2^216 for the target of difficulty 1.
    constexpr double multiplier = double{0xff00} / 0xffff;
    Chain neurai = ravencoin;
    neurai.rule.known_height = 1'900'000;

    add({.name = "kawpow", .aliases = {"ravencoin", "rvn"}, .difficulty_multiplier = multiplier}, ravencoin);
    add({.name = "quai", .kernel = "kawpow", .difficulty_multiplier = multiplier}, ravencoin);
    add({.name = "neurai", .aliases = {"xna"}, .kernel = "kawpow", .difficulty_multiplier = multiplier},
        neurai);
    add({.name = "firopow", .aliases = {"firo"}}, firo);
    add({.name = "evrprogpow", .aliases = {"evrmore", "evr"}, .difficulty_multiplier = multiplier}, evrmore);
    add({.name = "meowpow", .aliases = {"meowcoin", "mewc"}, .difficulty_multiplier = multiplier}, meowcoin);
    family.push_back(std::make_unique<Zano>(AlgorithmInfo{.name = "progpowz",
                                                          .aliases = {"progpow_zano", "progpow-zano", "zano"},
                                                          .difficulty_multiplier = difficulty_in_hashes},
                                            zano));
    return family;
}

}  // namespace adit::algo::kawpow
