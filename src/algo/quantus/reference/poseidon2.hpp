// Quantus's proof of work: a sponge on Poseidon2 over the Goldilocks field, as in
// Quantus-Network/qp-poseidon.
#pragma once

#include "algo/primitives.hpp"

namespace adit::algo::quantus {

using State = std::array<uint64_t, 12>;
using Nonce = std::array<uint8_t, 64>;

/// Lanes are below the prime.
State permute(State state);

/// A big-endian number.
Hash512 pow_hash(const Hash256& mining_hash, const Nonce& nonce);

}  // namespace adit::algo::quantus
