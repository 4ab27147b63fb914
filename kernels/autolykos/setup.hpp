// How Autolykos 2 fills in a `Setup`.
#pragma once

#include "engine.hpp"

namespace adit::kernels::autolykos {

enum Constant : size_t {
    height_constant,
    entries_constant,
    /// Of the next height's table, which is built ahead. 0 where no block will follow.
    next_entries_constant
};

/// An entry is a little-endian number, whose last byte is zero.
inline constexpr size_t entry_bytes = 32;

}  // namespace adit::kernels::autolykos
