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
    for (const Setting setting : all_settings) dials_[setting] = {};
}

void Setter::want(const Values& values) {
    for (auto& [setting, dial] : dials_) {
        const auto wanted = values.contains(setting) ? std::optional(values.at(setting)) : std::nullopt;
        const std::optional<double> before = std::exchange(dial.wanted, wanted);
        if (before == wanted) continue;
        // Steered fans get a new value every few seconds, and must not make an old failure news again.
        if (setting != Setting::fans || !before || !wanted) dial.failure.clear();
        dial.retry_at = {};
        dial.backoff.reset();
    }
}

void Setter::forget() {
    for (auto& [setting, dial] : dials_) {
        dial.value.reset();
        dial.retry_at = {};
    }
}

void Setter::advance() {
    for (const Setting setting : note_.inherit()) dials_.at(setting).touched = true;
    if (note_.belongs_to_another()) return;
    update_note();
    if (!fan_thread_.busy() && is_due(Setting::fans)) start(fan_thread_, Setting::fans);
    if (clock_thread_.busy()) return;
    if (const auto setting = next_of_power_and_clocks()) start(clock_thread_, *setting);
}

void Setter::update_note() {
    Settings needed = touched();
    for (const auto& [setting, dial] : dials_) {
        if (dial.wanted && !dial.refused()) needed.insert(setting);
    }
    // To strike a setting out can wait until the others are done: a write may be slow, and time short.
    const bool undoing =
        busy() || std::ranges::any_of(all_settings, [this](Setting each) { return is_due(each); });
    const bool wants_some =
        std::ranges::any_of(dials_, [](const auto& each) { return each.second.wanted.has_value(); });
    if (wants_some || !undoing) note_.write(needed);
}

std::optional<double> Setter::goal(Setting setting) const {
    // Without a note, a crash would leave the fans fixed. A limit or a clock that stays does no such harm.
    if (setting == Setting::fans && !note_.settings().contains(setting)) return std::nullopt;
    return dials_.at(setting).wanted;
}

bool Setter::is_due(Setting setting) const {
    const Dial& dial = dials_.at(setting);
    const std::optional<double> value = goal(setting);
    return (value ? dial.value != value : dial.touched) && Clock::now() >= dial.retry_at;
}

std::optional<Setting> Setter::next_of_power_and_clocks() const {
    // An offset may be stable only under its lock and limit, so it comes down before they change, and goes up
    // after.
    for (const Setting offset : {Setting::core_offset, Setting::memory_offset}) {
        const Dial& dial = dials_.at(offset);
        const bool falls = dial.value ? dial.wanted.value_or(0) < *dial.value : !dial.wanted;
        if (falls && is_due(offset)) return offset;
    }
    for (const Setting setting : all_settings) {
        if (setting != Setting::fans && is_due(setting)) return setting;
    }
    return std::nullopt;
}

void Setter::start(platform::SideThread& thread, Setting setting) {
    Dial& dial = dials_.at(setting);
    dial.changing = true;
    const bool was_touched = std::exchange(dial.touched, true);
    thread.start([this, drivers = drivers_, pci = pci_, setting, value = goal(setting), was_touched] {
        return [=, this, result = change_through_any(drivers, pci, setting, value)] {
            finish(setting, value, was_touched, result);
        };
    });
}

void Setter::finish(Setting setting, std::optional<double> value, bool was_touched,
                    const ChangeResult& result) {
    Dial& dial = dials_.at(setting);
    dial.changing = false;
    const bool unsupported = result.status == ChangeResult::Status::unsupported;
    const bool refused = unsupported || result.status == ChangeResult::Status::refused;
    // What a card does not support cannot have been set.
    if (result.status == ChangeResult::Status::done || (!value && unsupported)) {
        dial.value = value;
        dial.touched = value.has_value();
        dial.failure.clear();
        dial.backoff.reset();
    } else {
        if (refused) dial.touched = was_touched;
        if (!refused) dial.value.reset();
        if (value == goal(setting)) {
            dial.failure =
                formatted("cannot {} {}: {}", value ? "set" : "undo", key_of(setting), result.failure);
            dial.retry_at = refused && value ? Instant::max() : Clock::now() + dial.backoff.next();
        }
    }
    on_changed_();
}

Settings Setter::touched() const {
    Settings touched;
    for (const auto& [setting, dial] : dials_) {
        if (dial.touched) touched.insert(setting);
    }
    return touched;
}

Controls Setter::in_force() const {
    const auto mhz = [this](Setting setting) { return std::optional<int>(dials_.at(setting).value); };
    return {.power_limit_w = dials_.at(Setting::power_limit).value,
            .core_clock_mhz = mhz(Setting::core_clock),
            .core_offset_mhz = mhz(Setting::core_offset),
            .memory_offset_mhz = mhz(Setting::memory_offset),
            .memory_clock_mhz = mhz(Setting::memory_clock)};
}

std::vector<std::string> Setter::problems() const {
    std::vector<std::string> problems = note_.problems();
    for (const auto& [setting, dial] : dials_) {
        const platform::SideThread& thread = setting == Setting::fans ? fan_thread_ : clock_thread_;
        if (dial.changing && thread.busy_for() > hang_limit) {
            problems.push_back(formatted("{} hangs while it changes {}",
                                         drivers_.size() == 1 ? drivers_.front()->name() : "a driver",
                                         key_of(setting)));
        } else if (!dial.failure.empty()) {
            problems.push_back(dial.failure);
        } else if (dial.wanted && note_.belongs_to_another()) {
            problems.push_back(formatted("cannot set {}: another adit controls this card", key_of(setting)));
        } else if (dial.wanted && !goal(setting) && !note_.problems().empty()) {
            problems.emplace_back("the fans stay automatic while no note can be written to undo a change");
        }
    }
    return problems;
}

}  // namespace adit::hardware
