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
    pool::Job make_job();

    /// Why the share is refused; empty if it is good.
    std::string judge(const std::vector<std::string>& parameters);

    platform::Loop& loop_;
    const algo::Algorithm& algorithm_;
    Dialect dialect_ = dialect_for(algorithm_);
    std::function<double()> miner_rate_;
    platform::Listener listener_;
    std::optional<platform::Channel> miner_;
    platform::Timer job_timer_;
    std::mt19937 random_{std::random_device{}()};
    std::deque<pool::Job> jobs_;
    double difficulty_ = 0;
    std::set<pow::Hash256> seen_;
};

}  // namespace adit::demo
