#pragma once

#include "platform/backoff.hpp"
#include "rig/alerts/services.hpp"

namespace adit::rig::alerts {

/// When a target may next be called. Messages that keep coming are spaced ever wider, so that several rigs
/// can share a URL, and a day's messages are bounded whatever happens.
class Pace {
public:
    /// What is stored, so that a miner that keeps crashing keeps to it too.
    struct Debt {
        Instant sent_at;
        Instant paid_at;       ///< Each message moves this on by the service's long gap.
        Instant barred_until;  ///< By the service.
    };

    /// `stagger` keeps rigs apart that were turned away together.
    Pace(Service service, Duration stagger, Instant now);

    /// A hurry skips the spacing, unless that has grown to the full.
    bool allows(Instant now, bool hurries) const;
    void take(const Outcome& outcome, Instant now);

    /// Ends the wait after a failure.
    void hurry();
    /// Ends the wait after a refusal too, since the owner may have seen to it.
    void forgive();

    bool has_given_up() const { return refused_until_ == Instant::max(); }

    Debt debt;

private:
    Service service_;
    Duration stagger_;
    Instant answered_at_ = Instant::min();
    Instant retry_at_ = Instant::min();
    Instant refused_until_ = Instant::min();
    Duration refusal_wait_{};
    platform::Backoff backoff_;
};

}  // namespace adit::rig::alerts
