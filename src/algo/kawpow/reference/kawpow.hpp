// ProgPoW, as KawPow and its relatives have it.
#pragma once

#include "algo/dag/reference/dataset.hpp"
#include "algo/dag/reference/input.hpp"

namespace adit::algo::kawpow {

struct Parameters {
    enum class Sponge {
        lettered,    ///< The coin's letters fill up both states.
        padded,      ///< FiroPoW's
        short_seed,  ///< That of ProgPoW 0.9.2
    };

    uint32_t period = 3;  ///< Blocks with the same program.
    uint32_t registers = 32;
    uint32_t cache_steps = 11;
    uint32_t math_steps = 18;
    uint32_t math_shift = 0;
    Sponge sponge = Sponge::lettered;
    std::string_view letters;
};

dag::Result hash(const Parameters& parameters, const dag::Dataset& dataset, const dag::Input& input);

}  // namespace adit::algo::kawpow
