// The round constants, each moved back through the linear layer before it, to where a seventh power can take
// it on for nothing. The layers are then purely linear.
#pragma once

#include "quantus/search.hpp"

namespace adit::kernels::quantus {

/// A constant that a product takes on. Its high half is the addend of a wide multiplication.
struct Addend {
    uint64_t high_half = 0;
    uint32_t low_half = 0;

    static constexpr Addend of(uint64_t value) { return {value >> 32, static_cast<uint32_t>(value)}; }
};

/// The fast outer layer takes this many times 2^64 from each lane, which is about what its sums come to.
inline constexpr uint32_t outer_bias = 14;

/// The full rounds of a nonce, through both of its permutations.
inline constexpr int rounds_of_nonce = 2 * full_rounds;

struct Addends {
    /// `biased_entry` says whether the partial rounds begin with the fast outer layer.
    explicit Addends(bool biased_entry);

    std::array<std::array<Addend, lanes>, rounds_of_nonce> full;
    std::array<Addend, partial_rounds> partial;
};

/// The first round for the nonces of one line, as far as they share it.
struct LineStart {
    LineStart(const Search& search, uint32_t first_nonce, const Addends& addends);

    /// Lanes 0 and 4 are those of the first nonce before their powers. The others have their powers and
    /// addends.
    State state;
};

}  // namespace adit::kernels::quantus
