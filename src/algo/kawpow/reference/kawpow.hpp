#pragma once

#include "algo/dag/reference/dataset.hpp"
#include "algo/dag/reference/input.hpp"

namespace adit::algo::kawpow {

dag::Result hash(const dag::Dataset& dataset, const dag::Input& input, uint32_t program_number);

}  // namespace adit::algo::kawpow
