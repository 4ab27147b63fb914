#pragma once

#include "algo/bitcoin/solo/block_sender.hpp"
#include "algo/bitcoin/solo/work_feed.hpp"
#include "pool/client.hpp"

namespace adit::algo::bitcoin::solo {

/// Mines solo at a coin's node. Found blocks go on being sent while it is down or switched off.
class NodeClient final : public Client {
public:
    using Client::Client;

    bool submit(const Share& share) override;
    bool ask_for_work() override;

private:
    void connect() override;
    void disconnect() override { feed_.reset(); }
    void judged(const Verdict& verdict);
    void feed_failed(const Fault& fault);

    std::optional<WorkFeed> feed_;
    BlockSender sender_{loop_, settings_, timeouts_, [this](const Verdict& verdict) { judged(verdict); }};
    platform::Throttle second_blocks_{1, std::chrono::minutes(1)};
};

}  // namespace adit::algo::bitcoin::solo
