#include "algo/algorithm.hpp"

#include <cctype>
#include <stdexcept>

namespace adit::algo {

using namespace pow;  // NOLINT
namespace {

constexpr Algorithm table[] = {
    // Quark's first block
    {"quark",
     {},
     quark,
     {},
     "70000000000000000000000000000000000000000000000000000000000000000000000076c7232d"
     "2d4cd38e68266ddd5ce76a9ee207b25ec80c4881b8a0b18cb22f8b868fcdeb51ffff0f1e01feb700"},
    // Animecoin's first block
    {"anime",
     {"animecoin"},
     anime,
     {},
     "700000000000000000000000000000000000000000000000000000000000000000000000a9a74033"
     "306b959b9da8fbac15935ce366641811aca13e72ad64a5e3e57d8f4480b8dd52ffff0f1ecbf1ce00"},
    // DigitalNote's first block
    {"bmw512",
     {"bmw-512"},
     bmw512_pow,
     {.difficulty_multiplier = 256},
     "0100000000000000000000000000000000000000000000000000000000000000000000004a002334"
     "d5533a74b89514010394ca413aa834e3d530ead1540d37b12c159d3b604c425cffff031f64370000"},
    // Bitcoin's first block
    {"sha256d",
     {"sha256", "sha", "bitcoin"},
     sha256d,
     {},
     "0100000000000000000000000000000000000000000000000000000000000000000000003ba3edfd"
     "7a7b12b27ac72c3e67768f617fc81bc3888a51323a9fb8aa4b1e5e4a29ab5f49ffff001d1dac2b7c"},
    // Heavycoin's first block
    {"heavy",
     {"heavycoin"},
     heavy,
     {.merkle_hash = heavy, .sends_header_bytes = true, .has_vote = true},
     "00127a08000000000000000000000000000000000000000000000000000000000000000057d5211969db"
     "1a406cf141ceabee2bc3f2b4df93d8746dec99e5a6f84bd28b7038f01a53e0ff1f1ecceb4f7d00000000"},
    // Mjollnircoin's first block
    {"mjollnir",
     {"mjollnircoin"},
     heavy,
     {.merkle_hash = heavy, .sends_header_bytes = true},
     "010000000000000000000000000000000000000000000000000000000000000000000000c83055e2"
     "b3f212d4ad2c31c9ebd45a54b1c571c0ea0b4907beb2a1f67a949cf832466053e0ff1f1e88b81a01"},
    // Crypto's first block
    {"lyra2re",
     {"lyra2"},
     lyra2re,
     {.difficulty_multiplier = 128},
     "010000000000000000000000000000000000000000000000000000000000000000000000dd475096"
     "08678c4b12cd68a4a613b88c5355e4161852de45c40a1bdb84c0ed6e1426da54f0ff0f1ec7bd0300"},
    // A block of Garlicoin
    {"allium",
     {"garlicoin"},
     allium,
     {.difficulty_multiplier = 256},
     "00000020e2cd710e67db67302126b0f5e7060afa7d33115cb97f213ee9857068ecaf2edcdca4388c"
     "83ab2379aa7eba5f3f9566d873e6622858460ac3d427629c93f18bccf21e4e5bd3af031c192e6166"},
    // GOSTcoin's first block
    {"gostd",
     {},
     gostd,
     {},
     "010000000000000000000000000000000000000000000000000000000000000000000000584d9f7b"
     "54681da8c1fd49c81bfdc480c44b8cc469b8b51852ba501621e5f11c453ee158f0ff0f1edbdddb1e"},
    // Dash's first block
    {"x11",
     {"dash"},
     x11,
     {},
     "010000000000000000000000000000000000000000000000000000000000000000000000c762a656"
     "7f3cc092f0684bb62b7e00a84890b990f07cc71a6bb58d64b98e02e0022ddb52f0ff0f1ec23fb901"},
    // Dogecoin's block 12345
    {"scrypt",
     {"litecoin"},
     scrypt,
     {.difficulty_multiplier = 65536},
     "010000009b2cbbcc43d33a4acff9bb64c5672c3aafb89dc9ee2eb67c152cb1536419a04ce5678293"
     "430d9b2274e77e8f90dfd61956379b0dccda1be2a7a725a9831998f7df87ad52af10081c00886fa7"},
};

/// The proof of work of `kernel`, under another name and other conventions.
constexpr Algorithm variant(std::string_view name, std::string_view kernel, Conventions conventions) {
    const Algorithm& base = *std::ranges::find(table, kernel, &Algorithm::name);
    return {name, {}, base.hash, conventions, base.known_header, kernel};
}

constexpr Algorithm variants[] = {
    variant("hefty1", "mjollnir", {}),  // as NOMP serves it
    variant("gostcoin", "gostd", {.merkle_hash = gost_twice, .merkle_repeats_left = true}),
};

/// Its pools take 2^243 for the target of difficulty 1.
constexpr Algorithm equihash_with(std::string_view name, decltype(Algorithm::aliases) aliases) {
    return {.name = name,
            .aliases = aliases,
            .conventions = {.difficulty_multiplier = 0x1p35 / 0xffff},
            .puzzle = equihash::find_parameters(name)};
}

constexpr Algorithm equihash_table[] = {
    equihash_with("equihash_144_5", {"144_5", "equihash144_5", "equihash144", "equi144_5", "zhash"}),
    equihash_with("equihash_192_7", {"192_7", "equihash192_7", "equihash192", "equi192_7"}),
    equihash_with("equihash_200_9", {"200_9", "equihash200_9", "equihash200", "equihash", "zcash"}),
    equihash_with("equihash_96_5", {"96_5", "equihash96_5", "equihash96"}),
    equihash_with("equihash_48_5", {"48_5", "equihash48_5"}),
};

constexpr dag::Rule ravencoin{
    .epoch_length = 7500, .parents = 512, .period = 3, .known_height = 4'685'000, .seconds_per_block = 60};
constexpr dag::Rule classic{30'000, 11'700'000, 256, 0, 26'000'000, 13.2};
constexpr dag::Rule mordor{30'000, 2'520'000, 256, 0, 26'000'000, 13.2};
/// Many chains have it. Its stated height is the one with Ethereum Classic's dataset size.
constexpr dag::Rule ethash{30'000, UINT32_MAX, 256, 0, 13'000'000, 26.4};

constexpr Algorithm dag_table[] = {
    // Ravencoin's block 1,220,400. Its pools take 0xff * 2^216 for the target of difficulty 1.
    {.name = "kawpow",
     .aliases = {"ravencoin", "rvn"},
     .conventions = {.difficulty_multiplier = double{0xff00} / 0xffff},
     .known_header =
         "3afceaa95517c5d22961050a93258646fa50f1e6bafbdf09f3d233f4a92675586d554b2000004c50309f1200",
     .dag = &ravencoin},
    // Block 3,125,369, from before the epochs were doubled
    {.name = "etchash",
     .aliases = {"etc"},
     .known_header =
         "50c43c2d0b4924a90c2f5108c5b50014ac5169242e8b6829c9ba40438a7cfa9392639402c0b00f2b79b02f00",
     .dag = &classic},
};

constexpr Algorithm etchash_with(std::string_view name, const dag::Rule& rule) {
    return {.name = name, .known_header = dag_table[1].known_header, .kernel = "etchash", .dag = &rule};
}

constexpr Algorithm dag_variants[] = {etchash_with("etchash_mordor", mordor), etchash_with("ethash", ethash)};

constexpr std::span<const Algorithm> all_tables[] = {table, variants, equihash_table, dag_table,
                                                     dag_variants};

}  // namespace

std::span<const Algorithm> algorithms() {
    return table;
}

std::span<const Algorithm> equihash_algorithms() {
    return equihash_table;
}

std::span<const Algorithm> dag_algorithms() {
    return dag_table;
}

std::string algorithm_names() {
    std::string names;
    for (const auto rows : all_tables) {
        for (const Algorithm& algorithm : rows)
            names.append(names.empty() ? "" : ", ").append(algorithm.name);
    }
    return names;
}

const Algorithm& find_algorithm(std::string_view name) {
    const auto matches = [name](std::string_view known) {
        return !known.empty() &&
               std::ranges::equal(name, known, [](unsigned char a, char b) { return std::tolower(a) == b; });
    };
    for (const auto rows : all_tables) {
        for (const Algorithm& algorithm : rows) {
            if (matches(algorithm.name) || std::ranges::any_of(algorithm.aliases, matches)) return algorithm;
        }
    }
    throw std::invalid_argument("unknown algorithm '" + std::string(name) + "'; adit has " +
                                algorithm_names());
}

}  // namespace adit::algo
