#include "rig/alerts/pace.hpp"

#include <cmath>

namespace adit::rig::alerts {
namespace {

/// It doubles with each recent message after the second.
constexpr Duration first_gap = std::chrono::seconds(5);

/// For a reboot or an exit. Between any two, a service's least gap would take all the time that there is.
constexpr Duration hurried_gap = std::chrono::seconds(1);

/// No spacing leads to more recent messages than this, and no hurry does either.
constexpr double most_recent_messages = 12;

/// A proxy in front of a server refuses too, for as long as that is down.
constexpr Duration first_refusal_wait = std::chrono::minutes(10);
constexpr Duration longest_refusal_wait = std::chrono::hours(6);

}  // namespace

Pace::Pace(Service service, Duration stagger, Instant now)
    : debt{now - first_gap, now, now}, service_(service), stagger_(stagger) {}

bool Pace::allows(Instant now, bool hurries) const {
    const Rules rules = rules_of(service_);
    if (now < std::max({debt.barred_until, retry_at_, refused_until_})) return false;
    if (now < answered_at_ + (hurries ? std::min(hurried_gap, rules.least_gap) : rules.least_gap))
        return false;
    if (!is_chat(service_)) return true;

    const double recent = to_seconds(debt.paid_at - now) / to_seconds(rules.long_gap);
    if (recent >= most_recent_messages) return false;
    const double gap_s = to_seconds(first_gap) * std::exp2(std::max(recent - 2, 0.0));
    return hurries || to_seconds(now - debt.sent_at) >= std::min(gap_s, to_seconds(rules.long_gap));
}

void Pace::take(const Outcome& outcome, Instant now) {
    using Kind = Outcome::Kind;
    answered_at_ = now;
    if (outcome.wait > Duration{}) debt.barred_until = now + outcome.wait + stagger_;
    if (outcome.kind != Kind::failed && outcome.kind != Kind::limited) {
        debt.sent_at = now;
        debt.paid_at = std::max(debt.paid_at, now) + rules_of(service_).long_gap;
    }
    switch (outcome.kind) {
        case Kind::delivered: refusal_wait_ = {}; return backoff_.reset();
        case Kind::failed:
        case Kind::unanswered: retry_at_ = now + backoff_.next(); break;
        case Kind::limited: retry_at_ = now + backoff_.next() + stagger_; break;
        case Kind::refused:
            // A webhook may refuse one incident and take the next.
            if (service_ == Service::webhook) return backoff_.reset();
            refusal_wait_ = std::clamp(2 * refusal_wait_, first_refusal_wait, longest_refusal_wait);
            refused_until_ = now + (is_chat(service_) ? refusal_wait_ : first_refusal_wait);
            break;
        case Kind::deleted: refused_until_ = Instant::max(); break;
    }
}

void Pace::hurry() {
    retry_at_ = Instant::min();
}

void Pace::forgive() {
    hurry();
    refused_until_ = Instant::min();
}

}  // namespace adit::rig::alerts
