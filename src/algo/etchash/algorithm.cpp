#include "algo/etchash/algorithm.hpp"

namespace adit::algo::etchash {

Family algorithms() {
    // Ethereum Classic's block 3,125,369, from before its epochs were doubled
    constexpr std::string_view known_block =
        "50c43c2d0b4924a90c2f5108c5b50014ac5169242e8b6829c9ba40438a7cfa9392639402c0b00f2b79b02f00";
    Family family;
    const auto add = [&](std::string_view name, std::vector<std::string_view> aliases,
                         const dag::Rule& rule) {
        family.push_back(std::make_unique<Etchash>(
            AlgorithmInfo{.name = name, .aliases = std::move(aliases), .kernel = "etchash"}, rule,
            known_block));
    };
    add("etchash", {"etc"}, {30'000, 11'700'000, 256, 26'000'000, 13.2});
    add("etchash_mordor", {}, {30'000, 2'520'000, 256, 26'000'000, 13.2});
    // Many chains have it. Its stated height is the one with Ethereum Classic's dataset size.
    add("ethash", {"eth", "daggerhashimoto"}, {30'000, UINT32_MAX, 256, 13'000'000, 26.4});
    add("ethw", {"ethereumpow"}, {30'000, UINT32_MAX, 256, 25'750'000, 13});
    add("octaspace", {"octa"}, {30'000, UINT32_MAX, 256, 11'050'000, 13});
    return family;
}

}  // namespace adit::algo::etchash
