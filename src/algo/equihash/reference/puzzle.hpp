#pragma once

#include "algo/equihash/reference/parameters.hpp"
#include "algo/primitives.hpp"
#include "pow/reference/blake2b.hpp"

namespace adit::algo::equihash {

/// A string of n bits that starts at the top bit of byte 0. The bytes after it are zero.
using BitString = std::array<uint8_t, 32>;

inline BitString xor_of(BitString a, const BitString& b) {
    for (size_t i = 0; i < a.size(); ++i) a[i] ^= b[i];
    return a;
}

/// A header with its nonce, under one personalisation. That fixes the hash of every index.
class Puzzle {
public:
    /// Throws std::invalid_argument, and names the part, if the personalisation or header has the wrong size.
    Puzzle(const Parameters& parameters, std::string_view personalization, ByteView header);

    const Parameters& parameters() const { return parameters_; }

    BitString hash(uint32_t index) const;

    /// Digit `number` of a string, from 0 to k.
    uint32_t digit(const BitString& bits, uint32_t number) const;

private:
    Parameters parameters_;
    Blake2b after_header_;
};

}  // namespace adit::algo::equihash
