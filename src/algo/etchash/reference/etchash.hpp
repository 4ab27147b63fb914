#pragma once

#include "algo/dag/reference/dataset.hpp"
#include "algo/dag/reference/input.hpp"

namespace adit::algo::etchash {

dag::Result hash(const dag::Dataset& dataset, const dag::Input& input);

}  // namespace adit::algo::etchash
