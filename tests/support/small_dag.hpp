#pragma once

#include "algo/dag/algorithm.hpp"
#include "dag/setup.hpp"
#include "kawpow/flavors.hpp"
#include "support/scan_check.hpp"
#include "support/shared_data.hpp"

namespace adit::test {

/// A card's engine for Etchash or one of KawPow's family, and the reference, on a small made-up dataset.
class SmallDag {
public:
    /// `program` is for a CUDA kernel that is compiled while mining. Options with a context are OpenCL's.
    SmallDag(const char* algorithm, const kernels::EngineOptions& options, const pow::Bytes& program = {},
             uint32_t page_count = 521)
        : pages(page_count),
          algorithm_(algo::dag::DagAlgorithm::of(algo::find(algorithm))),
          engine_(kernels::make_engine(algorithm, options.context != nullptr ? "opencl" : "cuda", options)) {
        use_program(program);
    }

    const uint32_t pages;

    void use_program(pow::Bytes program) {
        program_ = std::move(program);
        use_program_number(0);
    }

    /// For an engine that builds its own.
    void use_program_number(uint32_t number) { prepare(*engine_, setup(number)); }

    kernels::Setup setup(uint32_t number) const {
        return {{pages, parents, number, kernels::kawpow::place_of_flavor(algorithm_.kernel)},
                {light_cache_, program_}};
    }
    kernels::Engine& engine() const { return *engine_; }

    /// For an engine that builds its own program.
    void check_program_of(uint32_t height, uint32_t count) {
        use_program_number(program_number(height));
        check_scan(count, height);
    }

    uint32_t program_number(uint32_t height) const {
        return algorithm_.needs(algo::dag::Input{.height = height}.packed())
            .constants.at(kernels::dag::program_constant);
    }

    void check_items() const {
        constexpr size_t size = algo::dag::row_bytes;
        for (uint32_t i = 0; i < 2 * pages; ++i)
            ASSERT_EQ(algo::dag::words_of<size / 4>(engine_->read_dataset(i * size, size)),
                      reference_.item(i))
                << i;
    }

    /// Up to the last of the lower nonces.
    void check_scan(uint32_t count, uint32_t height = 0) {
        algo::dag::Input input =
            algo::dag::Input::unpacked(random_bytes(random_, algo::dag::Input::packed_size));
        input.height = height;
        SCOPED_TRACE(testing::Message() << "height " << height);
        check_batch(*engine_, input.packed(), 0 - count, count, [&](uint32_t nonce) {
            return pow::top_word(algorithm_.hash(reference_, input.with_lower_nonce(nonce)).number());
        });
    }

private:
    static constexpr uint32_t parents = 20;

    const algo::dag::DagAlgorithm& algorithm_;
    std::mt19937 random_{8};
    pow::Bytes light_cache_ = random_bytes(random_, 101 * algo::dag::row_bytes);
    algo::dag::Dataset reference_{light_cache_, pages, parents};
    pow::Bytes program_;
    std::unique_ptr<kernels::Engine> engine_;
};

}  // namespace adit::test
