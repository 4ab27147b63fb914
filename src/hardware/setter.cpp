#include "hardware/setter.hpp"

#include <algorithm>

#include "platform/format.hpp"

namespace adit::hardware {

Setter::Setter(platform::Loop& loop, Drivers drivers, std::string pci, const std::string& state_dir,
               std::function<void()> on_changed)
    : drivers_(std::move(drivers)),
      pci_(std::move(pci)),
      on_changed_(std::move(on_changed)),
      note_(state_dir, pci_),
      fan_thread_(loop),
      clock_thread_(loop) {
    for (const Setting setting : all_settings) states_[setting] = {};
}

void Setter::want(const Values& values) {
    for (auto& [setting, state] : states_) {
        const auto wanted = values.contains(setting) ? std::optional(values.at(setting)) : std::nullopt;
        const std::optional<double> before = std::exchange(state.wanted, wanted);
        if (before == wanted) continue;
        // Steered fans get a new value every few seconds, and must not report an old failure again.
        if (setting != Setting::fans || !before || !wanted) state.failure.clear();
        state.retry_at = {};
        state.backoff.reset();
    }
}

void Setter::forget() {
    for (auto& [setting, state] : states_) {
        state.value.reset();
        state.retry_at = {};
    }
}

void Setter::advance() {
    for (const Setting setting : note_.inherit()) states_.at(setting).touched = true;
    if (note_.belongs_to_another()) return;
    update_note();
    if (!fan_thread_.busy() && is_due(Setting::fans)) start(fan_thread_, Setting::fans);
    if (clock_thread_.busy()) return;
    if (const auto setting = next_of_power_and_clocks()) start(clock_thread_, *setting);
}

void Setter::update_note() {
    Settings needed = touched();
    for (const auto& [setting, state] : states_) {
        if (state.wanted && !state.refused()) needed.insert(setting);
    }
    // To remove a setting from the note can wait until the others are done: a write may be slow, and time
    // short.
    const bool undoing =
        busy() || std::ranges::any_of(all_settings, [this](Setting each) { return is_due(each); });
    const bool wants_some =
        std::ranges::any_of(states_, [](const auto& each) { return each.second.wanted.has_value(); });
    if (wants_some || !undoing) note_.write(needed);
}

std::optional<double> Setter::goal(Setting setting) const {
    // Without a note, a crash would leave the fans fixed. A limit or a clock that stays does no such harm.
    if (setting == Setting::fans && !note_.settings().contains(setting)) return std::nullopt;
    return states_.at(setting).wanted;
}

bool Setter::is_due(Setting setting) const {
    const State& state = states_.at(setting);
    const std::optional<double> value = goal(setting);
    return (value ? state.value != value : state.touched) && Clock::now() >= state.retry_at;
}

std::optional<Setting> Setter::next_of_power_and_clocks() const {
    // An offset may be stable only under its lock and limit, so it comes down before they change, and goes up
    // after.
    for (const Setting offset : {Setting::core_offset, Setting::memory_offset}) {
        const State& state = states_.at(offset);
        const bool falls = state.value ? state.wanted.value_or(0) < *state.value : !state.wanted;
        if (falls && is_due(offset)) return offset;
    }
    for (const Setting setting : all_settings) {
        if (setting != Setting::fans && is_due(setting)) return setting;
    }
    return std::nullopt;
}

void Setter::start(platform::SideThread& thread, Setting setting) {
    State& state = states_.at(setting);
    state.changing = true;
    const bool was_touched = std::exchange(state.touched, true);
    thread.start([this, drivers = drivers_, pci = pci_, setting, value = goal(setting), was_touched] {
        return [=, this, result = change_through_any(drivers, pci, setting, value)] {
            finish(setting, value, was_touched, result);
        };
    });
}

void Setter::finish(Setting setting, std::optional<double> value, bool was_touched,
                    const ChangeResult& result) {
    State& state = states_.at(setting);
    state.changing = false;
    const bool unsupported = result.status == ChangeResult::Status::unsupported;
    const bool refused = unsupported || result.status == ChangeResult::Status::refused;
    // What a card does not support cannot have been set.
    if (result.status == ChangeResult::Status::done || (!value && unsupported)) {
        state.value = value;
        state.touched = value.has_value();
        state.failure.clear();
        state.backoff.reset();
    } else {
        if (refused) state.touched = was_touched;
        if (!refused) state.value.reset();
        if (value == goal(setting)) {
            state.failure =
                formatted("cannot {} {}: {}", value ? "set" : "undo", key_of(setting), result.failure);
            state.retry_at = refused && value ? Instant::max() : Clock::now() + state.backoff.next();
        }
    }
    on_changed_();
}

Settings Setter::touched() const {
    Settings touched;
    for (const auto& [setting, state] : states_) {
        if (state.touched) touched.insert(setting);
    }
    return touched;
}

Controls Setter::in_force() const {
    const auto mhz = [this](Setting setting) { return std::optional<int>(states_.at(setting).value); };
    return {.power_limit_w = states_.at(Setting::power_limit).value,
            .core_clock_mhz = mhz(Setting::core_clock),
            .core_offset_mhz = mhz(Setting::core_offset),
            .memory_offset_mhz = mhz(Setting::memory_offset),
            .memory_clock_mhz = mhz(Setting::memory_clock)};
}

std::vector<std::string> Setter::problems() const {
    std::vector<std::string> problems = note_.problems();
    for (const auto& [setting, state] : states_) {
        const platform::SideThread& thread = setting == Setting::fans ? fan_thread_ : clock_thread_;
        if (state.changing && thread.busy_for() > hang_limit) {
            problems.push_back(formatted("{} hangs while it changes {}",
                                         drivers_.size() == 1 ? drivers_.front()->name() : "a driver",
                                         key_of(setting)));
        } else if (!state.failure.empty()) {
            problems.push_back(state.failure);
        } else if (state.wanted && note_.belongs_to_another()) {
            problems.push_back(formatted("cannot set {}: another adit controls this card", key_of(setting)));
        } else if (state.wanted && !goal(setting) && !note_.problems().empty()) {
            problems.emplace_back("the fans stay automatic while no note can be written to undo a change");
        }
    }
    return problems;
}

}  // namespace adit::hardware
