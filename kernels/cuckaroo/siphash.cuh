#pragma once

#include "primitives/rotation.cuh"

namespace adit::kernels::cuckaroo {

using Keys = std::array<uint64_t, 4>;

/// Edges are made in blocks of this many, from one state. The block's last hash is xored into the others.
inline constexpr uint32_t edges_in_block = 64;

class SipHash {
public:
    ADIT_DEVICE explicit SipHash(const Keys& keys) : v0_(keys[0]), v1_(keys[1]), v2_(keys[2]), v3_(keys[3]) {}

    /// Absorbs an edge's number, and gives the hash.
    ADIT_DEVICE uint64_t next(uint32_t edge) {
        v3_ ^= edge;
        round();
        round();
        v0_ ^= edge;
        v2_ ^= 0xff;
        round();
        round();
        round();
        // The last step xors v0 into v3, so the hash has neither.
        const uint64_t turned = round();
        return xor3(turned, v1_, v2_);
    }

private:
    /// Gives v3 as it was before its last xor.
    ADIT_DEVICE uint64_t round() {
        v0_ += v1_;
        v2_ += v3_;
        v1_ = rotate_left(v1_, 13) ^ v0_;
        v3_ = swap_halves(rotate_by_multiplying<16>(v3_)) ^ v2_;
        v0_ = swap_halves(v0_) + v3_;
        v2_ += v1_;
        v1_ = rotate_left(v1_, 17) ^ v2_;
        v2_ = swap_halves(v2_);
        const uint64_t turned = rotate_left(v3_, 21);
        v3_ = turned ^ v0_;
        return turned;
    }

    uint64_t v0_, v1_, v2_, v3_;
};

}  // namespace adit::kernels::cuckaroo
