#include "hardware/card_monitor.hpp"

#include <algorithm>

#include "platform/format.hpp"

namespace adit::hardware {
namespace {

constexpr Duration reading_lifetime = std::chrono::milliseconds(1500);

}  // namespace

CardMonitor::CardMonitor(platform::Loop& loop, Reading description, const std::string& state_dir,
                         Events events)
    : events_(std::move(events)),
      reading_(std::move(description)),
      setter_(loop, reading_.pci, state_dir,
              [this] {
                  advance();
                  events_.on_call_ended();
              }),
      gauge_thread_(loop) {}

void CardMonitor::poll() {
    if (gauge_thread_.busy_for() > reading_lifetime) drop_measurements();
    if (hold_ == Hold::open && !gauge_thread_.busy()) {
        gauge_open_ = true;
        gauge_thread_.start([this, pci = reading_.pci, gauge = gauge_] {
            return [this, sample = measure(pci, *gauge)] { take(sample); };
        });
    }
    advance();
}

void CardMonitor::want(const Controls& controls) {
    controls_ = controls;
    if (!controls.target_temp_c || !fans_.is_steering()) choose_fan_speed();
    advance();
}

void CardMonitor::set_hold(Hold hold) {
    if (std::exchange(hold_, hold) == Hold::closed) setter_.forget();
    if (hold != Hold::open) drop_measurements();
    advance();
}

CardMonitor::Sample CardMonitor::measure(const std::string& pci, std::optional<nvml::Gauge>& gauge) {
    Sample sample;
    try {
        if (!gauge) gauge.emplace(pci);
        sample.reading = gauge->read();
        sample.xids = gauge->take_xids();
        // A card that comes back has another handle.
        if (sample.reading->health == Reading::Health::lost) gauge.reset();
    } catch (const nvml::Error& error) {
        sample.health = nvml::health_after(error.status());
        if (sample.health == Reading::Health::sound) sample.failure = error.what();
    }
    return sample;
}

void CardMonitor::take(const Sample& sample) {
    if (hold_ == Hold::open) {
        const bool was_sound = reading_.health == Reading::Health::sound;
        read_failure_ = sample.failure;
        if (sample.reading && sample.reading->health != Reading::Health::lost) {
            reading_ = *sample.reading;
            choose_fan_speed();
        } else {
            reading_.health = sample.reading ? sample.reading->health : sample.health;
            drop_measurements();
        }
        if (!was_sound && reading_.health == Reading::Health::sound) setter_.forget();
    }
    for (const int xid : sample.xids) events_.on_xid(xid);
    advance();
    events_.on_call_ended();
}

void CardMonitor::drop_measurements() {
    reading_ = {.pci = reading_.pci,
                .uuid = reading_.uuid,
                .name = reading_.name,
                .health = reading_.health,
                .reboot_advised = reading_.reboot_advised,
                .ranges = reading_.ranges};
    choose_fan_speed();
}

Setter::Values CardMonitor::values_to_set() {
    const std::vector<Refusal> refusals = out_of_range(controls_, reading_.ranges);
    Setter::Values values;
    const auto add = [&](Setting setting, std::optional<double> value) {
        if (!value) return;
        if (std::ranges::count(refusals, key_of(setting), &Refusal::key) == 0) {
            values[setting] = *value;
        } else if (setting != Setting::fans && values_.contains(setting)) {
            // A slip in a new power limit must not lift the old one.
            values[setting] = values_.at(setting);
        }
    };
    add(Setting::fans, fan_percent_);
    add(Setting::power_limit, controls_.power_limit_w);
    add(Setting::core_clock, controls_.core_clock_mhz);
    add(Setting::memory_clock, controls_.memory_clock_mhz);
    add(Setting::core_offset, controls_.core_offset_mhz);
    add(Setting::memory_offset, controls_.memory_offset_mhz);
    return values;
}

void CardMonitor::advance() {
    values_ = values_to_set();
    setter_.want(values_);
    if (hold_ != Hold::closed) setter_.advance();
    if (hold_ == Hold::open || !gauge_open_ || gauge_thread_.busy()) return;
    gauge_open_ = false;
    gauge_thread_.start([this, gauge = gauge_] {
        gauge->reset();
        return [this] { events_.on_call_ended(); };
    });
}

std::vector<std::string> CardMonitor::problems() const {
    std::vector<std::string> problems = setter_.problems();
    for (const Refusal& refusal : out_of_range(controls_, reading_.ranges))
        problems.push_back(formatted("{} {}", refusal.key, refusal.problem));
    if (gauge_thread_.busy_for() > hang_limit)
        problems.emplace_back("NVML hangs while it reads this card, so its temperature is unknown");
    if (!read_failure_.empty()) problems.push_back("cannot read this card: " + read_failure_);
    return problems;
}

}  // namespace adit::hardware
