#pragma once

#include <deque>
#include <list>

#include "algo/bitcoin/solo/call.hpp"
#include "algo/bitcoin/solo/names.hpp"

namespace adit::algo::bitcoin::solo {

/// Logs each found block whole, and sends it until the node has given a verdict.
class BlockSender {
public:
    BlockSender(platform::Loop& loop, const Settings& settings, const Timeouts& timeouts,
                std::function<void(const Verdict&)> on_verdict);
    BlockSender(const BlockSender&) = delete;
    BlockSender& operator=(const BlockSender&) = delete;
    ~BlockSender();

    /// False if the rig has a block for that place in the chain already.
    bool send(const Share& share);

    /// The node is there, and still wants a block on this job's previous one.
    void note_job(const Job& job);

private:
    struct Block {
        Block(BlockSender& sender, const Share& share);

        std::string name;
        pow::Hash256 previous;
        Receipt receipt;
        Call::Request request;
        int failed_tries = 0;
        Call call;
        platform::Timer retry_timer;
    };

    void try_to_send(Block& block);
    void retry(Block& block, const Fault& fault);
    void settle(const Block& block, const std::string& objection);

    platform::Loop& loop_;
    const Settings& settings_;
    const Timeouts& timeouts_;
    std::function<void(const Verdict&)> on_verdict_;
    std::list<Block> waiting_;
    std::deque<pow::Hash256> built_on_;  ///< The previous blocks of the latest that were accepted.
};

}  // namespace adit::algo::bitcoin::solo
