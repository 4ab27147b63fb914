#pragma once

#include "algo/dag/reference/dataset.hpp"
#include "fishhash/setup.hpp"
#include "support/scan_check.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

/// One CUDA engine for FishHash and KarlsenHashV2, and the reference, on a small made-up dataset.
class SmallFishDataset {
public:
    SmallFishDataset(std::string_view kernel, const kernels::EngineOptions& options)
        : engine_(kernels::make_engine(kernel, "cuda", options)) {}

    /// Up to the last of the lower nonces.
    void check_scan(std::string_view name, uint32_t count) {
        const algo::Algorithm& algorithm = algo::find(name);
        const pow::Bytes input = algorithm.random_input(random_, 0);
        kernels::Setup setup{algorithm.needs(input).constants, {light_cache_}};
        setup.constants[kernels::dag::pages_constant] = 131;
        setup.constants[kernels::dag::parents_constant] = 4;
        prepare(*engine_, setup);

        const auto verifier = algorithm.verifier(setup);
        SCOPED_TRACE(name);
        check_batch(*engine_, input, 0 - count, count,
                    [&](uint32_t nonce) { return pow::top_word(verifier->hash(input, {nonce}).hash); });
    }

private:
    std::mt19937 random_{8};
    pow::Bytes light_cache_ = random_bytes(random_, 101 * algo::dag::row_bytes);
    std::unique_ptr<kernels::Engine> engine_;
};

}  // namespace adit::test
