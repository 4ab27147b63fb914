#include "hardware/nvml/change.hpp"

#include <cmath>

namespace adit::hardware::nvml {
namespace {

Status change_power_limit(Handle card, std::optional<double> watts) {
    unsigned default_mw = 0;
    // Asked in either case, so that no limit is set which could not be undone.
    if (const Status status = get_default_limit_mw(card, &default_mw); status != Status::success)
        return status;
    return set_limit_mw(card, watts ? static_cast<unsigned>(std::lround(*watts * 1000)) : default_mw);
}

Status change_lock(Handle card, Domain domain, std::optional<double> mhz) {
    const bool core = domain == Domain::core;
    if (!mhz) return (core ? unlock_clock : unlock_memory_clock)(card);
    return (core ? lock_clock : lock_memory_clock)(card, static_cast<unsigned>(*mhz),
                                                   static_cast<unsigned>(*mhz));
}

Status change_offset(Handle card, Domain domain, std::optional<double> offset_mhz) {
    const int mhz = static_cast<int>(offset_mhz.value_or(0));
    ClockOffset offset{.version = first_version<ClockOffset>, .domain = domain, .mhz = mhz};
    const Status status = set_offset(card, &offset);
    if (is_lacking(status)) {
        const Status old = (domain == Domain::core ? old_set_core_offset : old_set_memory_offset)(card, mhz);
        return old == Status::function_not_found ? status : old;
    }
    if (status != Status::success) return status;
    // A GeForce computes in P2, which other cards do not have.
    offset.performance_state = 2;
    const Status in_p2 = set_offset(card, &offset);
    return is_lacking(in_p2) || in_p2 == Status::invalid_argument ? Status::success : in_p2;
}

Status free_fan(Handle card, unsigned fan) {
    const Status status = set_default_fan(card, fan);
    return is_lacking(status) && set_fan_policy.exists() ? set_fan_policy(card, fan, automatic_fan_policy)
                                                         : status;
}

Status change_fans(Handle card, std::optional<double> percent, bool& changed_some) {
    if (!set_default_fan.exists() && !set_fan_policy.exists()) return Status::function_not_found;
    unsigned fans = 0;
    if (const Status status = get_fan_count(card, &fans); status != Status::success) return status;
    Status result = fans > 0 ? Status::success : Status::not_supported;
    for (unsigned fan = 0; fan < fans; ++fan) {
        const Status status =
            percent ? set_fan(card, fan, static_cast<unsigned>(*percent)) : free_fan(card, fan);
        if (status == Status::success) changed_some = true;
        if (status != Status::success) result = status;
    }
    return result;
}

/// A guard for the conversions, where the driver gives no range.
bool is_conceivable(Setting setting, double value) {
    const bool is_offset = setting == Setting::core_offset || setting == Setting::memory_offset;
    return std::abs(value) <= (setting == Setting::fans ? 100 : 100'000) && (value >= 0 || is_offset);
}

Status change_on(Handle card, Setting setting, std::optional<double> value, bool& changed_some) {
    if (value && !is_conceivable(setting, *value)) return Status::invalid_argument;
    switch (setting) {
        case Setting::fans: return change_fans(card, value, changed_some);
        case Setting::power_limit: return change_power_limit(card, value);
        case Setting::core_clock: return change_lock(card, Domain::core, value);
        case Setting::memory_clock: return change_lock(card, Domain::memory, value);
        case Setting::core_offset: return change_offset(card, Domain::core, value);
        case Setting::memory_offset: return change_offset(card, Domain::memory, value);
    }
    return Status::invalid_argument;
}

ChangeResult result_of(Status status, bool changed_some) {
    using enum ChangeResult::Status;
    if (status == Status::success) return {};
    const std::string failure = Error(status).what();
    if (changed_some) return {failed, failure};
    if (is_lacking(status)) return {unsupported, failure};
    return {status == Status::no_permission || status == Status::invalid_argument ? refused : failed,
            failure};
}

}  // namespace

ChangeResult change_setting(const std::string& pci, Setting setting, std::optional<double> value) {
    try {
        const Device device(pci);
        bool changed_some = false;
        const Status status = change_on(device.handle(), setting, value, changed_some);
        return result_of(status, changed_some);
    } catch (const std::runtime_error& error) {
        return {ChangeResult::Status::unreachable, error.what()};
    }
}

}  // namespace adit::hardware::nvml
