#pragma once

#include <deque>
#include <random>
#include <set>

#include "demo/dialect.hpp"
#include "platform/channel.hpp"
#include "platform/listener.hpp"

namespace adit::demo {

/// A stratum pool on loopback for one miner. It makes up a job every second and checks every share.
class Pool {
public:
    /// The difficulty follows `miner_rate`, in hashes or solutions a second, so that any device finds a few
    /// shares a second.
    Pool(platform::Loop& loop, const algo::Algorithm& algorithm, std::function<double()> miner_rate);

    uint16_t port() const { return listener_.port(); }

private:
    void accept(platform::Descriptor socket);
    void answer(std::string_view line);
    void send_job();

    /// Why the share is refused; empty if it is good.
    std::string judge(const std::string& job_id, const Json& request);

    platform::Loop& loop_;
    const algo::Algorithm& algorithm_;
    std::unique_ptr<Dialect> dialect_ = algorithm_.demo_dialect();
    std::function<double()> miner_rate_;
    platform::Listener listener_;
    std::optional<platform::Channel> miner_;
    platform::Timer job_timer_;
    std::mt19937 random_{std::random_device{}()};
    std::deque<std::unique_ptr<pool::Job>> jobs_;
    uint32_t jobs_made_ = 0;
    double difficulty_ = 0;
    std::set<pow::Hash256> seen_;
};

}  // namespace adit::demo
