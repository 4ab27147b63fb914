// The work that a node offers, read from its answer. Holds no state, and so can run on any thread.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "pool/secrets.hpp"
#include "pool/solo/coinbase.hpp"

namespace adit::pool::solo {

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
Offer read_template(const nlohmann::json& result, const algo::Algorithm& algorithm, bool has_address,
                    const Secrets& secrets);

Offer read_getwork(const nlohmann::json& result, const algo::Algorithm& algorithm,
                   std::optional<uint16_t> vote);

}  // namespace adit::pool::solo
