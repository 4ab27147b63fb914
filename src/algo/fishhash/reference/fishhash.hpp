// Iron Fish's FishHash, and KarlsenHashV2, which reads the same dataset.
#pragma once

#include "algo/dag/reference/dataset.hpp"

namespace adit::algo::fishhash {

/// It never changes.
dag::Shape dataset_shape();

/// Of a message of any length. The most significant byte comes first.
Hash256 fish_hash(const dag::Dataset& dataset, ByteView header);

struct KarlsenResult {
    Hash256 hash{};  ///< The least significant byte comes first.
    Hash256 mix{};
};

KarlsenResult karlsen_hash(const dag::Dataset& dataset, ByteView header);

/// What Karlsen hashes first. `job_hash` is that of a block's header with neither time nor nonce.
Bytes karlsen_header(const Hash256& job_hash, uint64_t time_ms, uint64_t nonce);

}  // namespace adit::algo::fishhash
