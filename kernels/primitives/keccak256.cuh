// Keccak-256 of a few words.
#pragma once

#include "primitives/keccak512.cuh"

namespace adit::kernels {

template <size_t words>
ADIT_DEVICE Digest256 keccak256(const std::array<uint64_t, words>& message) {
    return keccak_detail::hash_block<4>(message);
}

}  // namespace adit::kernels
