#pragma once

#include "engine.hpp"

namespace adit::kernels::xelis {

inline constexpr size_t input_bytes = 112;

/// The last four bytes of the big-endian nonce, in which a worker counts.
inline constexpr size_t counter_offset = 44;

/// The size of a pad, in BLAKE3's chunks of 1,024 bytes. Tests name a smaller one, of at least 2.
inline uint32_t chunks_of(const Setup& setup) {
    return setup.constants.empty() ? 531 : setup.constants.front();
}

}  // namespace adit::kernels::xelis
