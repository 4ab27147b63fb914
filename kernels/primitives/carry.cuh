// The carry flag, for sums of more than 64 bits. A chain's calls follow each other with no other chain
// between them, since the card has one flag.
#pragma once

#include "primitives/word.cuh"

namespace adit::kernels {

class Carry {
public:
#ifdef __CUDA_ARCH__
    /// Starts a chain.
    ADIT_DEVICE uint32_t add(uint32_t a, uint32_t b) {
        asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
        return a;
    }

    /// Starts a chain with a * b + c.
    ADIT_DEVICE uint64_t multiply_add(uint32_t a, uint32_t b, uint64_t c) {
        asm volatile(
            "{ .reg .u32 low, high; mov.b64 {low, high}, %0; mad.lo.cc.u32 low, %1, %2, low;"
            "madc.hi.cc.u32 high, %1, %2, high; mov.b64 %0, {low, high}; }"
            : "+l"(c)
            : "r"(a), "r"(b));
        return c;
    }

    /// These two take the carry, and leave the next.
    ADIT_DEVICE uint64_t multiply_add_on(uint32_t a, uint32_t b, uint64_t c) {
        asm volatile(
            "{ .reg .u32 low, high; mov.b64 {low, high}, %0; madc.lo.cc.u32 low, %1, %2, low;"
            "madc.hi.cc.u32 high, %1, %2, high; mov.b64 %0, {low, high}; }"
            : "+l"(c)
            : "r"(a), "r"(b));
        return c;
    }

    ADIT_DEVICE uint32_t add_on(uint32_t a, uint32_t b) {
        asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
        return a;
    }

    /// Takes the carry, and leaves it as it is.
    ADIT_DEVICE uint32_t plus(uint32_t a, uint32_t b = 0) const {
        asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
        return a;
    }
#else
    ADIT_DEVICE uint32_t add(uint32_t a, uint32_t b) {
        flag_ = 0;
        return add_on(a, b);
    }

    ADIT_DEVICE uint64_t multiply_add(uint32_t a, uint32_t b, uint64_t c) {
        flag_ = 0;
        return multiply_add_on(a, b, c);
    }

    ADIT_DEVICE uint64_t multiply_add_on(uint32_t a, uint32_t b, uint64_t c) {
        const uint64_t sum = uint64_t{a} * b + flag_ + c;
        flag_ = sum < c ? 1 : 0;
        return sum;
    }

    ADIT_DEVICE uint32_t add_on(uint32_t a, uint32_t b) {
        const uint64_t sum = uint64_t{a} + b + flag_;
        flag_ = high(sum);
        return low(sum);
    }

    ADIT_DEVICE uint32_t plus(uint32_t a, uint32_t b = 0) const {
        return a + b + flag_;
    }

private:
    uint32_t flag_ = 0;
#endif
};

}  // namespace adit::kernels
