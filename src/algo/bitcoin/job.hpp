#pragma once

#include "algo/bitcoin/algorithm.hpp"
#include "pool/job.hpp"

namespace adit::algo::bitcoin {

namespace solo {
struct BlockBody;
}

/// All that a header is made from, but for the miner's extranonce and the nonce.
struct Job final : pool::Job {
    /// For one that this family has made.
    static const Job& of(const pool::Job& job) { return dynamic_cast<const Job&>(job); }

    const Conventions& conventions() const { return HeaderAlgorithm::of(*algorithm).conventions; }
    Bytes coinbase(ByteView extranonce2) const;

    /// The header, with a nonce of 0.
    Bytes input(ByteView extranonce2) const override;

    /// Without a wish, the vote is for the reward as it stands.
    void cast_vote(std::optional<uint16_t> wish, std::optional<uint16_t> limit);

    uint32_t version = 0;
    Hash256 previous_block{};  ///< As it goes into the header.
    Bytes coinbase_start;
    Bytes coinbase_end;
    std::vector<Hash256> merkle_branch;
    std::optional<Hash256> given_root;  ///< From getwork, which shows no coinbase.
    uint32_t time = 0;
    uint32_t bits = 0;
    uint16_t vote = 0;
    uint16_t reward = 0;
    std::shared_ptr<const solo::BlockBody> block_body;  ///< Only from a node.
};

}  // namespace adit::algo::bitcoin
