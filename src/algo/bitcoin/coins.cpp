// A row for each hash chain, with the header of a real block.
#include "algo/bitcoin/algorithm.hpp"

namespace adit::algo::bitcoin {

Family algorithms() {
    Family family;
    const auto add = [&family](AlgorithmInfo info, HashFunction hash, Conventions conventions,
                               std::string_view header) {
        family.push_back(
            std::make_unique<HeaderAlgorithm>(std::move(info), hash, conventions, from_hex(header).value()));
    };
    // Quark's first block
    add({.name = "quark"}, quark, {},
        "70000000000000000000000000000000000000000000000000000000000000000000000076c7232d"
        "2d4cd38e68266ddd5ce76a9ee207b25ec80c4881b8a0b18cb22f8b868fcdeb51ffff0f1e01feb700");
    // Animecoin's first block
    add({.name = "anime", .aliases = {"animecoin"}}, anime, {},
        "700000000000000000000000000000000000000000000000000000000000000000000000a9a74033"
        "306b959b9da8fbac15935ce366641811aca13e72ad64a5e3e57d8f4480b8dd52ffff0f1ecbf1ce00");
    // DigitalNote's first block
    add({.name = "bmw512", .aliases = {"bmw-512"}, .difficulty_multiplier = 256}, bmw512_pow, {},
        "0100000000000000000000000000000000000000000000000000000000000000000000004a002334"
        "d5533a74b89514010394ca413aa834e3d530ead1540d37b12c159d3b604c425cffff031f64370000");
    // Bitcoin's first block
    add({.name = "sha256d", .aliases = {"sha256", "sha", "bitcoin"}}, sha256d, {},
        "0100000000000000000000000000000000000000000000000000000000000000000000003ba3edfd"
        "7a7b12b27ac72c3e67768f617fc81bc3888a51323a9fb8aa4b1e5e4a29ab5f49ffff001d1dac2b7c");
    // Heavycoin's first block
    add({.name = "heavy", .aliases = {"heavycoin"}}, heavy,
        {.merkle_hash = heavy, .sends_header_bytes = true, .has_vote = true},
        "00127a08000000000000000000000000000000000000000000000000000000000000000057d5211969db"
        "1a406cf141ceabee2bc3f2b4df93d8746dec99e5a6f84bd28b7038f01a53e0ff1f1ecceb4f7d00000000");
    // Mjollnircoin's first block
    add({.name = "mjollnir", .aliases = {"mjollnircoin"}}, heavy,
        {.merkle_hash = heavy, .sends_header_bytes = true},
        "010000000000000000000000000000000000000000000000000000000000000000000000c83055e2"
        "b3f212d4ad2c31c9ebd45a54b1c571c0ea0b4907beb2a1f67a949cf832466053e0ff1f1e88b81a01");
    // Crypto's first block
    add({.name = "lyra2re", .aliases = {"lyra2"}, .difficulty_multiplier = 128}, lyra2re, {},
        "010000000000000000000000000000000000000000000000000000000000000000000000dd475096"
        "08678c4b12cd68a4a613b88c5355e4161852de45c40a1bdb84c0ed6e1426da54f0ff0f1ec7bd0300");
    // A block of Garlicoin
    add({.name = "allium", .aliases = {"garlicoin"}, .difficulty_multiplier = 256}, allium, {},
        "00000020e2cd710e67db67302126b0f5e7060afa7d33115cb97f213ee9857068ecaf2edcdca4388c"
        "83ab2379aa7eba5f3f9566d873e6622858460ac3d427629c93f18bccf21e4e5bd3af031c192e6166");
    // GOSTcoin's first block
    add({.name = "gostd"}, gostd, {},
        "010000000000000000000000000000000000000000000000000000000000000000000000584d9f7b"
        "54681da8c1fd49c81bfdc480c44b8cc469b8b51852ba501621e5f11c453ee158f0ff0f1edbdddb1e");
    // Dash's first block
    add({.name = "x11", .aliases = {"dash"}}, x11, {},
        "010000000000000000000000000000000000000000000000000000000000000000000000c762a656"
        "7f3cc092f0684bb62b7e00a84890b990f07cc71a6bb58d64b98e02e0022ddb52f0ff0f1ec23fb901");
    // Dogecoin's block 12345
    add({.name = "scrypt", .aliases = {"litecoin"}, .difficulty_multiplier = 65536}, scrypt, {},
        "010000009b2cbbcc43d33a4acff9bb64c5672c3aafb89dc9ee2eb67c152cb1536419a04ce5678293"
        "430d9b2274e77e8f90dfd61956379b0dccda1be2a7a725a9831998f7df87ad52af10081c00886fa7");

    // The proof of work of `kernel`, under another name and other conventions.
    const auto add_variant = [&](std::string_view name, std::string_view kernel, Conventions conventions) {
        const auto& base = HeaderAlgorithm::of(**std::ranges::find(family, kernel, &Algorithm::name));
        add({.name = name, .kernel = kernel}, base.hash, conventions, to_hex(base.known_header));
    };
    add_variant("hefty1", "mjollnir", {});  // as NOMP serves it
    add_variant("gostcoin", "gostd", {.merkle_hash = gost_twice, .merkle_repeats_left = true});
    return family;
}

}  // namespace adit::algo::bitcoin
