// A program of KawPow, in no language yet.
#pragma once

#include <cstdint>
#include <vector>

#include "kawpow/flavors.hpp"

namespace adit::kernels::kawpow {

inline constexpr uint32_t loaded_words = 4;

/// It makes a value, and merges that into a register.
struct Step {
    /// The first eleven are the specification's random maths, in its order.
    enum Operation : uint8_t {
        add,
        multiply,
        multiply_high,
        least,
        rotate_left,
        rotate_right,
        both,
        either,
        differing,
        leading_zeros,
        ones,
        look_up,
        load
    };
    enum Merge : uint8_t { scale_then_add, xor_then_scale, rotate_left_then_xor, rotate_right_then_xor };

    Operation operation;
    uint32_t a;  ///< A register, or for `load` one of the loaded words.
    uint32_t b;
    uint32_t destination;
    Merge merge;
    uint32_t rotation;  ///< Of the merge.
};

std::vector<Step> steps_of(const Flavor& flavor, uint32_t number);

}  // namespace adit::kernels::kawpow
