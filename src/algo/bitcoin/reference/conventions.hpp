#pragma once

#include "algo/bitcoin/reference/chains.hpp"

namespace adit::algo::bitcoin {

using HashFunction = Hash256 (*)(ByteView);

/// Where a coin and its pools part from Bitcoin's ways, apart from the proof of work.
struct Conventions {
    /// For transaction ids and each node of the merkle tree.
    HashFunction merkle_hash = sha256d;
    /// A node is the hash of its left child twice over, whatever the right one is.
    bool merkle_repeats_left = false;
    /// Stratum's time and nonce, and getwork's data, are the header's bytes as they stand. Bitcoin reverses
    /// each word.
    bool sends_header_bytes = false;
    /// The header ends in the miner's vote on the block reward, and the reward: 16 bits each.
    bool has_vote = false;
};

}  // namespace adit::algo::bitcoin
