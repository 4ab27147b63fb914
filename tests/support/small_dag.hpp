#pragma once

#include "algo/algorithm.hpp"
#include "pow/dag/hashes.hpp"
#include "scanner.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

/// A card's scanner for KawPow or Etchash, and the reference, on a made-up dataset of 66 KB.
class SmallDag {
public:
    static constexpr uint32_t pages = 521;

    SmallDag(const char* algorithm, kernels::ScannerOptions options)
        : rule_(*algo::find_algorithm(algorithm).dag) {
        options.dataset = {light_cache_, pages, parents};
        scanner = kernels::make_scanner(algorithm, kernels::Backend::cuda, options);
        while (scanner->dataset()->build_more() < 1) {
        }
    }

    void check_items() const {
        for (uint32_t i = 0; i < 2 * pages; ++i)
            ASSERT_EQ(scanner->dataset()->item(i), reference_.item(i)) << i;
    }

    /// Up to the last of the lower nonces, with a filter that is one of the hashes' own top words.
    void check_scan(uint32_t count, uint32_t height = 0) {
        pow::dag::Input input =
            pow::dag::Input::unpacked(random_bytes(random_, pow::dag::Input::packed_size));
        input.height = height;
        std::vector<uint32_t> top_words;
        top_words.reserve(count);
        for (uint32_t nonce = 0 - count; nonce != 0; ++nonce)
            top_words.push_back(
                pow::top_word(prove(rule_, reference_, input.with_lower_nonce(nonce)).number()));
        std::vector<uint32_t> sorted = top_words;
        std::ranges::sort(sorted);
        const uint32_t filter = sorted[std::min(count / 2, 200U)];

        scanner->launch({input.packed(), 0 - count, count, filter});
        kernels::BatchResult result = scanner->collect(kernels::Scanner::short_nap);
        std::ranges::sort(result.candidates);
        std::vector<uint32_t> expected;
        for (uint32_t i = 0; i < count; ++i) {
            if (top_words[i] <= filter) expected.push_back(i - count);
        }
        EXPECT_EQ(result.candidates, expected) << count << " nonces at the height " << height;
        EXPECT_EQ(result.hashes, count);
    }

private:
    static constexpr uint32_t parents = 20;

    const pow::dag::Rule& rule_;
    std::mt19937 random_{8};
    pow::Bytes light_cache_ = random_bytes(random_, 101 * pow::dag::row_bytes);
    pow::dag::Dataset reference_{light_cache_, pages, parents};

public:
    std::unique_ptr<kernels::Scanner> scanner;
};

}  // namespace adit::test
