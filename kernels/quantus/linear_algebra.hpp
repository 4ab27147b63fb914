#pragma once

#include <cstdint>
#include <vector>

namespace adit::kernels::quantus {

using Vector = std::vector<uint64_t>;

/// The factors by which the vectors add up to `wanted`, modulo the prime. A vector that the earlier ones make
/// needless gets zero. Throws std::logic_error if there are none.
Vector factors_of(const Vector& wanted, const std::vector<Vector>& vectors);

}  // namespace adit::kernels::quantus
