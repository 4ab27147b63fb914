#include "rig/watchdog/card_watchdog.hpp"

#include "platform/text.hpp"

namespace adit::rig {
namespace {

/// A driver's event comes up to this long after the worker's fault that it explains.
constexpr Duration event_delay = std::chrono::seconds(3);

/// A reboot that works has ended the miner by then.
constexpr Duration time_to_reboot = std::chrono::minutes(2);

Duration restart_delay(size_t restarts) {
    return platform::Backoff::first * std::clamp<int>(static_cast<int>(restarts), 1, 8);
}

}  // namespace

CardWatchdog::CardWatchdog(platform::Loop& loop, const config::Watchdog& limits, WorkerProcess& worker,
                           CardControls& hardware, Machine& machine, IncidentLog& incidents,
                           IsTrialFault is_trial_fault)
    : limits_(limits),
      worker_(worker),
      hardware_(hardware),
      machine_(machine),
      incidents_(incidents),
      is_trial_fault_(std::move(is_trial_fault)),
      disabled_(loop, incidents),
      start_timer_(loop, [this] { start_worker(); }) {}

std::optional<Recovery> CardWatchdog::handle_fault(const Fault& fault) {
    const bool in_trial = is_trial_fault_(fault);
    // One fault often shows in several ways. Only worse news changes a recovery that is under way.
    if (recovery_ && (resetting_ || fault.least_recovery <= fault_.least_recovery)) {
        report(fault, "");
        return std::nullopt;
    }
    // A trial's fault gets the mildest step that can help, and is not held against the config's settings.
    RecoveryPolicy trial_policy;
    const bool is_own = !hardware_.driver_needs_reboot();
    const Recovery recovery =
        (in_trial ? trial_policy : policy_)
            .next_step(fault, {.restarts = in_trial ? 1 : limits_.restarts,
                               .back_off = is_own && hardware_.can_back_off(),
                               .reset = is_own && limits_.recovery.reset && hardware_.can_reset(),
                               .reboot = is_own && machine_.may_reboot()});
    begin(recovery, in_trial
                        ? Fault{fault.kind, fault.text + " while it was being tuned", fault.least_recovery}
                        : fault);
    return recovery;
}

void CardWatchdog::give_up(const Fault& fault) {
    begin(Recovery::disable, fault);
}

void CardWatchdog::handle_event(const hardware::DriverEvent& event) {
    using Severity = hardware::DriverEvent::Severity;
    Fault fault{Fault::Kind::driver_event, event.text};
    switch (event.severity) {
        case Severity::info: return log::info("{}: {}", worker_.device().label(), event.text);
        case Severity::warning: return report(fault, "");
        case Severity::needs_restart:
            if (Clock::now() < recovery_began_at_ + event_delay) return report(fault, "");
            break;
        case Severity::needs_reset: fault.least_recovery = Recovery::reset; break;
        case Severity::needs_reboot: fault.least_recovery = Recovery::reboot; break;
    }
    handle_fault(fault);
}

void CardWatchdog::begin(Recovery recovery, const Fault& fault) {
    if (recovery == Recovery::reboot) disabled_time_ = time_to_reboot;
    if (recovery == Recovery::disable) disabled_time_ = policy_.next_disabled_time(limits_.retry);
    // One that is off the bus is tried as soon as it is back.
    disabled_time_ = hardware_.lost() ? limits_.retry : std::min(disabled_time_, limits_.retry);

    const auto stoppage = [&](const std::string& consequence, log::Level level = log::Level::warning) {
        Problem stopping = problem(fault, consequence, level);
        stopping.stops_card = true;
        return stopping;
    };
    switch (recovery) {
        case Recovery::tolerate: return report(fault, "; no recovery step has helped, so it keeps mining");
        case Recovery::restart: incidents_.report(stoppage("; restarting it")); break;
        case Recovery::back_off:
            hardware_.back_off();
            incidents_.report(
                stoppage(hardware_.can_back_off() ? "; halving its overclock" : "; removing its overclock"));
            break;
        case Recovery::reset: incidents_.report(stoppage("; resetting it")); break;
        case Recovery::reboot:
            incidents_.report(stoppage("; rebooting", log::Level::error));
            machine_.reboot();
            break;
        case Recovery::disable: {
            Problem disabled = stoppage("; disabling it", log::Level::error);
            disabled.text += " for " + platform::duration_text(disabled_time_);
            disabled.notice = "";  // the card's `fault` gives one
            disabled_.set(disabled);
            break;
        }
    }
    recovery_ = recovery;
    fault_ = fault;
    recovery_began_at_ = Clock::now();
    disabled_reason_ = recovery >= Recovery::reboot ? fault.text : "";
    start_timer_.stop();
    worker_.stop();
    if (worker_.state() == WorkerProcess::State::off) worker_ended();
}

void CardWatchdog::worker_ended() {
    if (recovery_ == Recovery::reset) return reset_card();
    start_timer_.start(recovery_ >= Recovery::reboot ? disabled_time_ : restart_delay(policy_.restarts()));
}

void CardWatchdog::reset_card() {
    resetting_ = std::make_shared<CardWatchdog*>(this);
    machine_.reset(hardware_.identity().pci, [waiter = std::weak_ptr(resetting_)](
                                                 const std::optional<std::string>& failure) {
        if (waiter.expired()) return;
        CardWatchdog& self = **waiter.lock();
        self.resetting_.reset();
        if (!failure) return self.start_worker();
        self.recovery_.reset();
        self.handle_fault({self.fault_.kind, "the reset failed: " + *failure, self.fault_.least_recovery});
    });
}

void CardWatchdog::retry_now() {
    if (!disabled_reason_.empty() && start_timer_.running()) start_timer_.start({});
}

void CardWatchdog::start_worker() {
    recovery_.reset();
    disabled_reason_.clear();
    disabled_.clear();
    worker_.start();
}

Problem CardWatchdog::problem(const Fault& fault, const std::string& consequence, log::Level level) const {
    // The text of a slow card has its rates.
    const std::string topic = (fault.kind == Fault::Kind::slow ? "slow" : fault.text) + consequence;
    return {kind_name(fault.kind), worker_.device().label(), fault.text + consequence, level, topic};
}

}  // namespace adit::rig
