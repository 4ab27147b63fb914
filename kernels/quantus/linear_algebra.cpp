#include "quantus/linear_algebra.hpp"

#include <algorithm>
#include <stdexcept>

#include "quantus/permutation.hpp"

namespace adit::kernels::quantus {
namespace {

uint64_t inverse(uint64_t x) {
    uint64_t power = 1;
    for (uint64_t exponent = prime - 2; exponent > 0; exponent /= 2, x = multiply(x, x)) {
        if (exponent % 2 == 1) power = multiply(power, x);
    }
    return power;
}

}  // namespace

/// By Gaussian elimination. Each row is followed by the factors that made it.
Vector factors_of(const Vector& wanted, const std::vector<Vector>& vectors) {
    const auto size = static_cast<ptrdiff_t>(wanted.size());
    const auto pivot_of = [size](const Vector& row) {
        return std::find_if(row.begin(), row.begin() + size, [](uint64_t x) { return x != 0; }) - row.begin();
    };
    std::vector<Vector> basis;
    const auto reduced = [&](Vector row) {
        row.resize(size + vectors.size());
        for (const Vector& other : basis) {
            const uint64_t factor = subtract(0, row[pivot_of(other)]);
            for (size_t i = 0; i < row.size(); ++i) row[i] = multiply(other[i], factor, row[i]);
        }
        return row;
    };
    for (size_t i = 0; i < vectors.size(); ++i) {
        Vector row = reduced(vectors[i]);
        if (pivot_of(row) == size) continue;
        row[size + i] = prime - 1;
        const uint64_t scale = inverse(row[pivot_of(row)]);
        for (uint64_t& x : row) x = multiply(x, scale);
        basis.push_back(std::move(row));
    }
    const Vector rest = reduced(wanted);
    if (pivot_of(rest) != size) throw std::logic_error("a value is no sum of those that are at hand");
    return {rest.begin() + size, rest.end()};
}

}  // namespace adit::kernels::quantus
