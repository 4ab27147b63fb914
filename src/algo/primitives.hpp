// Every algorithm is written in terms of pow/, so its names need no prefix here.
#pragma once

#include "pow/reference/primitives.hpp"
#include "pow/target.hpp"

namespace adit::algo {

using namespace pow;

}  // namespace adit::algo
