#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "support/engines.hpp"

namespace adit::test {

/// Holds one batch to the reference, with a filter that is one of the hashes' own top words.
inline void check_batch(kernels::Engine& engine, std::span<const uint8_t> input, uint32_t first,
                        uint32_t count, const std::function<uint32_t(uint32_t nonce)>& top_word_of) {
    std::vector<uint32_t> top_words;
    top_words.reserve(count);
    for (uint32_t i = 0; i < count; ++i) top_words.push_back(top_word_of(first + i));
    std::vector<uint32_t> sorted = top_words;
    std::ranges::sort(sorted);
    const uint32_t filter = sorted[std::min(count / 2, 200U)];
    std::vector<uint32_t> expected;
    for (uint32_t i = 0; i < count; ++i) {
        if (top_words[i] <= filter) expected.push_back(first + i);
    }

    engine.launch({input, first, count, filter});
    const kernels::BatchResult result = collect(engine);
    EXPECT_EQ(nonces_of(result), expected) << count << " nonces from " << first;
    EXPECT_EQ(result.work, count);
}

}  // namespace adit::test
