#pragma once

#include <set>

#include "algo/bitcoin/solo/call.hpp"
#include "algo/bitcoin/solo/offer.hpp"
#include "platform/backoff.hpp"

namespace adit::algo::bitcoin::solo {

/// Fetches work from a node and keeps it fresh, until the first fault.
class WorkFeed {
public:
    /// None of these may destroy the feed.
    struct Events {
        std::function<void(const JobPointer&)> on_job;
        std::function<void(const std::string&)> on_warning;
        std::function<void(const Fault&)> on_fault;  ///< Nothing follows.
    };

    WorkFeed(platform::Loop& loop, const Settings& settings, const Timeouts& timeouts, Events events);

    /// Asks now, unless an answer is on its way.
    void refresh();

private:
    void fetch();
    void ask(Call& call, const std::optional<LongPoll>& long_poll, const std::function<void(Offer)>& on_offer,
             const std::function<void(const Fault&)>& on_fault);
    void turn_to_getwork(const Fault& why);
    void take(Offer offer);
    void complete_offer();
    void propose(const JobPointer& job);
    void announce(const JobPointer& job);

    std::optional<LongPoll> on_own_host(std::optional<LongPoll> long_poll);
    void start_long_poll();
    void long_poll_answered(Offer offer);
    void long_poll_failed();

    Duration timeout() const { return last_job_ ? timeouts_.reply : timeouts_.login; }
    void warn_once(const std::string& text);
    void fail(const Fault& fault);

    const Settings& settings_;
    const Timeouts& timeouts_;
    Events events_;
    std::set<std::string> warnings_;
    bool ended_ = false;

    /// Set once getwork is used: what to report should the node lack that too.
    std::optional<Fault> why_getwork_;
    pow::Bytes own_script_;
    pow::Bytes extranonce_prefix_;
    Offer offer_;  ///< The newest, while it waits for its payees' scripts.
    JobPointer last_job_;
    Call call_;
    platform::Timer refresh_timer_;

    std::optional<LongPoll> long_poll_;
    bool long_poll_works_ = true;
    Call long_call_;
    platform::Backoff long_poll_backoff_;
    platform::Timer long_poll_timer_;
};

}  // namespace adit::algo::bitcoin::solo
