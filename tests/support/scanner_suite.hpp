// What every scanner must do. The CPU backend runs it in the unit tests, and CUDA in the GPU tests.
#pragma once

#include <gtest/gtest.h>

#include "algo/algorithm.hpp"
#include "scanner.hpp"

namespace adit::test {

struct Shape {
    const char* name;
    kernels::Backend backend;
    kernels::ScannerOptions options;

    friend std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << shape.name; }
};

class ScannerSuite : public testing::TestWithParam<std::tuple<std::string, Shape>> {
public:
    static std::string name(const testing::TestParamInfo<ParamType>& info) {
        return std::get<0>(info.param) + "_" + std::get<1>(info.param).name;
    }

protected:
    /// Ascending.
    std::vector<uint32_t> scan(const kernels::Batch& batch);
    std::vector<uint32_t> reference(const kernels::Batch& batch) const;

    const algo::Algorithm& algorithm_ = algo::find_algorithm(std::get<0>(GetParam()));
    const Shape& shape_ = std::get<1>(GetParam());
    std::unique_ptr<kernels::Scanner> scanner_ =
        kernels::make_scanner(algorithm_.name, shape_.backend, shape_.options);
};

}  // namespace adit::test
