// How the algorithms with a DAG fill in a `Setup`.
#pragma once

#include "engine.hpp"

namespace adit::kernels::dag {

enum Constant : size_t { pages_constant, parents_constant, program_constant, flavor_constant };
enum Resource : size_t { light_cache_resource, program_resource };

inline constexpr size_t item_bytes = 64;  ///< Also of a row of the light cache. A page is two items.

}  // namespace adit::kernels::dag
