// What every engine must do. The tests of each backend run it.
#pragma once

#include <gtest/gtest.h>

#include "algo/algorithm.hpp"
#include "support/engines.hpp"

namespace adit::test {

struct Shape {
    const char* name;
    std::string_view backend;
    kernels::EngineOptions options;
    kernels::Context* (*open)() = nullptr;  ///< For a backend that needs it.

    kernels::EngineOptions opened() const {
        return {options.shared_bytes, options.max_blocks, open != nullptr ? open() : nullptr};
    }

    friend std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << shape.name; }
};

/// One for each kernel of the backend that hashes its input alone: no solver, and none with a dataset.
std::vector<std::string> hash_engines(std::string_view backend);

/// Empty, unless the algorithm's hash is so long that the suite runs a smaller one.
kernels::Setup quick_setup(const algo::Algorithm& algorithm);

class EngineSuite : public testing::TestWithParam<std::tuple<std::string, Shape>> {
public:
    static std::string name(const testing::TestParamInfo<ParamType>& info) {
        return std::get<0>(info.param) + "_" + std::get<1>(info.param).name;
    }

protected:
    void SetUp() override { prepare(*engine_, setup_); }

    pow::Bytes random_input(std::mt19937& random) const { return algorithm_.random_input(random, 0); }
    pow::Bytes input_of(uint8_t fill) const {
        return pow::Bytes(algorithm_.known_answer().position.input.size(), fill);
    }
    uint32_t top_word(pow::ByteView input, uint32_t nonce) const {
        return pow::top_word(verifier_->hash(input, {nonce}).hash);
    }

    /// Ascending.
    std::vector<uint32_t> scan(const kernels::Batch& batch);
    std::vector<uint32_t> reference(const kernels::Batch& batch) const;

    const algo::Algorithm& algorithm_ = algo::find(std::get<0>(GetParam()));
    kernels::Setup setup_ = quick_setup(algorithm_);
    std::unique_ptr<algo::Verifier> verifier_ = algorithm_.verifier(setup_);
    const Shape& shape_ = std::get<1>(GetParam());
    std::unique_ptr<kernels::Engine> engine_ =
        kernels::make_engine(algorithm_.name, shape_.backend, shape_.opened());
};

}  // namespace adit::test
