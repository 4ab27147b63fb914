// XelisHash v3, as in src/v3.rs of xelis-project/xelis-hash.
#pragma once

#include "algo/primitives.hpp"

namespace adit::algo::xelis {

/// Work hash, time, nonce, extranonce and public key.
using Input = std::array<uint8_t, 112>;

/// A big-endian number. The pad has so many chunks of 1,024 bytes.
Hash256 pow_hash(const Input& input, uint32_t chunks = 531);

// Its parts, for tests of the kernel's.

/// The square root rounded down, but 2^32 from (2^32 - 1)^2 on, and 2^32 + 1 from 2^64 - 1024 on.
uint64_t integer_root(uint64_t x);

uint64_t modular_power(uint64_t base, uint64_t exponent, uint64_t modulus);

/// One of 16 operations, for step j of pass i. r is the place of the word after c.
uint64_t operation(uint64_t a, uint64_t b, uint64_t c, uint64_t result, uint64_t i, uint64_t j, uint64_t r);

}  // namespace adit::algo::xelis
