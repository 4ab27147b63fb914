#pragma once

#include "primitives/word.cuh"

namespace adit::kernels::kawpow {

inline constexpr uint32_t fnv_basis = 0x811c9dc5;

ADIT_DEVICE uint32_t fnv1a(uint32_t a, uint32_t b) {
    return (a ^ b) * 0x01000193;
}

/// The generator behind the programs and each lane's first registers.
class Kiss99 {
public:
    ADIT_DEVICE Kiss99(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth)
        : z_(fnv1a(fnv_basis, first)), w_(fnv1a(z_, second)), j_(fnv1a(w_, third)), c_(fnv1a(j_, fourth)) {}

    ADIT_DEVICE uint32_t next() {
        z_ = multiplied_with_carry(z_, 36969);
        w_ = multiplied_with_carry(w_, 18000);
        j_ ^= j_ << 17;
        j_ ^= j_ >> 13;
        j_ ^= j_ << 5;
        c_ = 69069 * c_ + 1234567;
        return (((z_ << 16) + w_) ^ c_) + j_;
    }

private:
    /// The factor times the lower half, plus the upper half, with no mask.
    ADIT_DEVICE static uint32_t multiplied_with_carry(uint32_t x, uint32_t factor) {
        return factor * x + (x >> 16) * (1 - (factor << 16));
    }

    uint32_t z_, w_, j_, c_;
};

}  // namespace adit::kernels::kawpow
