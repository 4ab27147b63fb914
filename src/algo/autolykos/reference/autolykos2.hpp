// Autolykos 2, as Ergo's node has it. All numbers are big-endian.
#pragma once

#include "algo/primitives.hpp"

namespace adit::algo::autolykos {

/// N of the specification.
uint32_t entries_at(uint32_t height);

/// It holds no entry, and makes each when it is asked for, in 65 compressions of BLAKE2b.
struct Table {
    uint32_t height = 0;
    uint32_t entries = entries_at(height);

    /// A number of 31 bytes, so the first byte is zero.
    Hash256 entry(uint32_t number) const;
};

/// It reads 33 entries.
Hash256 hash(const Table& table, const Hash256& message, uint64_t nonce);

}  // namespace adit::algo::autolykos
