#pragma once

#include "algo/dag/reference/dataset.hpp"
#include "fishhash/setup.hpp"
#include "support/engines.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

/// One CUDA engine for FishHash and KarlsenHashV2, and the reference, on a small made-up dataset.
class SmallFishDataset {
public:
    SmallFishDataset(std::string_view kernel, const kernels::EngineOptions& options)
        : engine_(kernels::make_engine(kernel, "cuda", options)) {}

    /// Up to the last of the lower nonces, with a filter that is one of the hashes' own top words.
    void check_scan(std::string_view name, uint32_t count) {
        const algo::Algorithm& algorithm = algo::find(name);
        const pow::Bytes input = algorithm.random_input(random_, 0);
        kernels::Setup setup{algorithm.needs(input).constants, {light_cache_}};
        setup.constants[kernels::dag::pages_constant] = 131;
        setup.constants[kernels::dag::parents_constant] = 4;
        prepare(*engine_, setup);

        const auto verifier = algorithm.verifier(setup);
        std::vector<uint32_t> top_words;
        top_words.reserve(count);
        for (uint32_t nonce = 0 - count; nonce != 0; ++nonce)
            top_words.push_back(pow::top_word(verifier->hash(input, {nonce}).hash));
        std::vector<uint32_t> sorted = top_words;
        std::ranges::sort(sorted);
        const uint32_t filter = sorted[std::min(count / 2, 200U)];
        std::vector<uint32_t> expected;
        for (uint32_t i = 0; i < count; ++i) {
            if (top_words[i] <= filter) expected.push_back(i - count);
        }

        engine_->launch({input, 0 - count, count, filter});
        const kernels::BatchResult result = collect(*engine_);
        EXPECT_EQ(nonces_of(result), expected) << count << " nonces of " << name;
        EXPECT_EQ(result.work, count);
    }

private:
    std::mt19937 random_{8};
    pow::Bytes light_cache_ = random_bytes(random_, 101 * algo::dag::row_bytes);
    std::unique_ptr<kernels::Engine> engine_;
};

}  // namespace adit::test
