// The exact search: two permutations for each nonce, after the two that all nonces of an input share.
#pragma once

#include "quantus/input.hpp"
#include "quantus/permutation.hpp"

namespace adit::kernels::quantus {

/// Lane 0 is the start of the hash, which is big-endian.
constexpr uint32_t top_word_of(uint64_t lane) {
    uint32_t top = 0;
    for (int i = 0; i < 4; ++i) top = top << 8 | static_cast<uint8_t>(lane >> 8 * i);
    return top;
}

class Search {
public:
    constexpr explicit Search(const Input& input) : input_(input) {
        for (int i = 0; i < tail_word; ++i) {
            midstate_[i % 8] = add(midstate_[i % 8], input[i]);
            if (i % 8 == 7) midstate_ = permute(midstate_, round_constants);
        }
    }

    constexpr State absorbed(uint32_t nonce) const {
        State state = midstate_;
        const Tail tail = tail_of(input_, nonce);
        for (size_t i = 0; i < tail.size(); ++i) state[i] = add(state[i], tail[i]);
        return state;
    }

    constexpr uint32_t top_word(uint32_t nonce, const RoundConstants& constants = round_constants) const {
        State state = absorbed(nonce);
        for (uint64_t padding = 0; padding < 2; ++padding) {
            state[0] = add(state[0], padding);
            state[1] = add(state[1], padding);
            state = permute(state, constants);
        }
        return top_word_of(state[0]);
    }

private:
    Input input_;
    State midstate_{};
};

}  // namespace adit::kernels::quantus
