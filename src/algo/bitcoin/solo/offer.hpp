// The work that a node offers, read from its answer. Holds no state, and so can run on any thread.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "algo/bitcoin/solo/coinbase.hpp"
#include "pool/secrets.hpp"

namespace adit::algo::bitcoin::solo {

struct LongPoll {
    std::string url;  ///< As the node gave it. Empty for the usual one.
    std::string id;
};

struct Offer {
    Job job;
    std::optional<CoinbaseOrder> order;  ///< Where the job's coinbase is still to be written.
    std::optional<LongPoll> long_poll;
    bool takes_proposals = false;
};

// These throw a Fault.

/// The result of getblocktemplate. Without an address, a coinbase of the node's own is preferred.
Offer read_template(const nlohmann::json& result, const HeaderAlgorithm& algorithm, bool has_address,
                    const Secrets& secrets);

Offer read_getwork(const nlohmann::json& result, const HeaderAlgorithm& algorithm,
                   std::optional<uint16_t> vote);

}  // namespace adit::algo::bitcoin::solo
