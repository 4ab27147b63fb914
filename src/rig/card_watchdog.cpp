#include "rig/card_watchdog.hpp"

#include "platform/text.hpp"

namespace adit::rig {
namespace {

/// An Xid is reported up to this long after the worker's fault that it explains.
constexpr Duration xid_delay = std::chrono::seconds(3);

/// Only repeats, on each card, what the driver advises in its readings.
constexpr int advice_xid = 154;

/// A reboot that comes about has ended the miner by then.
constexpr Duration time_to_reboot = std::chrono::minutes(2);

Duration restart_delay(size_t restarts) {
    return platform::Backoff::first * std::clamp<int>(static_cast<int>(restarts), 1, 8);
}

}  // namespace

CardWatchdog::CardWatchdog(platform::Loop& loop, const config::Watchdog& limits, Card& card,
                           CardHardware& hardware, Machine& machine, IncidentLog& incidents, Excuse excuse)
    : limits_(limits),
      card_(card),
      hardware_(hardware),
      machine_(machine),
      incidents_(incidents),
      excuse_(std::move(excuse)),
      aside_(loop, incidents),
      start_timer_(loop, [this] { start_worker(); }) {}

std::optional<Cure> CardWatchdog::treat(const Fault& fault) {
    const bool excused = excuse_(fault);
    // One fault often shows in several ways. Only worse news changes a cure that is under way.
    if (cure_ && (resetting_ || fault.least_cure <= fault_.least_cure)) {
        report(fault, "");
        return std::nullopt;
    }
    // Such a fault gets the mildest cure that can help, and is not held against the config's settings.
    Ladder spare;
    const bool is_own = !machine_.driver_needs_reboot;
    const Cure cure =
        (excused ? spare : ladder_)
            .climb(fault, {.restarts = excused ? 1 : limits_.restarts,
                           .back_off = is_own && hardware_.can_back_off(),
                           .reset = is_own && limits_.recovery.reset && !hardware_.identity().pci.empty(),
                           .reboot = is_own && machine_.may_reboot()});
    begin(cure,
          excused ? Fault{fault.kind, fault.text + " while it was being tuned", fault.least_cure} : fault);
    return cure;
}

void CardWatchdog::give_up(const Fault& fault) {
    begin(Cure::set_aside, fault);
}

void CardWatchdog::got_xid(int xid) {
    if (xid == advice_xid) return log::info("{}: the driver reports Xid {}", card_.device().label(), xid);
    const std::optional<Cure> cure = cure_for_xid(xid);
    const Fault fault{Fault::Kind::xid, formatted("the driver reports Xid {}", xid),
                      cure.value_or(Cure::restart)};
    if (!cure || (cure == Cure::restart && Clock::now() < treated_at_ + xid_delay)) return report(fault, "");
    treat(fault);
}

void CardWatchdog::begin(Cure cure, const Fault& fault) {
    if (cure == Cure::reboot) time_aside_ = time_to_reboot;
    if (cure == Cure::set_aside) time_aside_ = ladder_.next_time_aside(limits_.retry);
    // One that is off the bus is tried as soon as it is back.
    time_aside_ = hardware_.lost() ? limits_.retry : std::min(time_aside_, limits_.retry);

    switch (cure) {
        case Cure::tolerate: return report(fault, "; no cure has helped, so it mines on like that");
        case Cure::restart: report(fault, "; starting it again"); break;
        case Cure::back_off:
            hardware_.back_off();
            report(fault,
                   hardware_.can_back_off() ? "; halving its overclock" : "; taking off its overclock");
            break;
        case Cure::reset: report(fault, "; resetting it"); break;
        case Cure::reboot:
            incidents_.report(problem(fault, "; rebooting", log::Level::error));
            machine_.reboot();
            break;
        case Cure::set_aside: {
            Problem aside = problem(fault, "; setting it aside", log::Level::error);
            aside.text += " for " + platform::duration_text(time_aside_);
            aside.notice = "";  // the card's `fault` gives one
            aside_.set(aside);
            break;
        }
    }
    cure_ = cure;
    fault_ = fault;
    treated_at_ = Clock::now();
    aside_because_ = cure >= Cure::reboot ? fault.text : "";
    start_timer_.stop();
    card_.stop();
    if (card_.state() == Card::State::off) worker_ended();
}

void CardWatchdog::worker_ended() {
    if (cure_ == Cure::reset) return reset_card();
    start_timer_.start(cure_ >= Cure::reboot ? time_aside_ : restart_delay(ladder_.restarts()));
}

void CardWatchdog::reset_card() {
    resetting_ = std::make_shared<CardWatchdog*>(this);
    machine_.reset(hardware_.identity().pci, [waiter = std::weak_ptr(resetting_)](
                                                 const std::optional<std::string>& failure) {
        if (waiter.expired()) return;
        CardWatchdog& self = **waiter.lock();
        self.resetting_.reset();
        if (!failure) return self.start_worker();
        self.cure_.reset();
        self.treat({self.fault_.kind, "the reset failed: " + *failure, self.fault_.least_cure});
    });
}

void CardWatchdog::retry_now() {
    if (!aside_because_.empty() && start_timer_.running()) start_timer_.start({});
}

void CardWatchdog::start_worker() {
    cure_.reset();
    aside_because_.clear();
    aside_.clear();
    card_.start();
}

Problem CardWatchdog::problem(const Fault& fault, const std::string& consequence, log::Level level) const {
    // The text of a slow card has its rates.
    const std::string topic = (fault.kind == Fault::Kind::slow ? "slow" : fault.text) + consequence;
    return {kind_name(fault.kind), card_.device().label(), fault.text + consequence, level, topic};
}

}  // namespace adit::rig
