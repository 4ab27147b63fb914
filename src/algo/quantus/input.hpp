#pragma once

#include "algo/quantus/reference/poseidon2.hpp"
#include "quantus/input.hpp"

namespace adit::algo::quantus {

using kernels::quantus::Walk;

struct Input {
    Hash256 mining_hash{};
    Nonce nonce{};  ///< The walk replaces a part of it.
    Walk walk = Walk::along_lines;

    Bytes packed() const;

    /// With the nonce that a worker's number stands for.
    static Input at(ByteView packed, uint32_t number);
};

/// Of a big-endian hash or target.
inline Hash256 top_256_bits(const Hash512& number) {
    Hash256 top{};
    std::reverse_copy(number.begin(), number.begin() + top.size(), top.begin());
    return top;
}

}  // namespace adit::algo::quantus
