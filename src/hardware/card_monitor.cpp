#include "hardware/card_monitor.hpp"

#include <algorithm>

#include "platform/format.hpp"

namespace adit::hardware {
namespace {

constexpr Duration reading_lifetime = std::chrono::milliseconds(1500);

}  // namespace

CardMonitor::CardMonitor(platform::Loop& loop, std::shared_ptr<Driver> driver, Reading description,
                         const std::string& state_dir, Events events)
    : driver_(std::move(driver)),
      events_(std::move(events)),
      reading_(std::move(description)),
      setter_(loop, {driver_}, reading_.pci, state_dir,
              [this] {
                  advance();
                  events_.on_call_ended();
              }),
      sensor_thread_(loop) {}

void CardMonitor::poll() {
    if (sensor_thread_.busy_for() > reading_lifetime) drop_measurements();
    if (access_ == Access::open && !sensor_thread_.busy()) {
        sensor_open_ = true;
        sensor_thread_.start([this, driver = driver_, pci = reading_.pci, sensor = sensor_] {
            return [this, sample = measure(*driver, pci, *sensor)] { take(sample); };
        });
    }
    advance();
}

void CardMonitor::want(const Controls& controls) {
    controls_ = controls;
    if (!controls.target_temp_c || !fans_.is_steering()) choose_fan_speed();
    advance();
}

void CardMonitor::set_access(Access access) {
    if (std::exchange(access_, access) == Access::closed) setter_.forget();
    if (access != Access::open) drop_measurements();
    advance();
}

CardMonitor::Sample CardMonitor::measure(Driver& driver, const std::string& pci,
                                         std::unique_ptr<Sensor>& sensor) {
    Sample sample;
    try {
        if (!sensor) sensor = driver.open(pci);
        sample.reading = sensor->read();
        sample.events = sensor->take_events();
        if (sample.reading->health != Reading::Health::lost) return sample;
    } catch (const CardError& error) {
        sample.health = error.health();
        if (sample.health == Reading::Health::healthy) sample.failure = error.what();
    } catch (const std::runtime_error& error) {
        sample.failure = error.what();
    }
    // A card that comes back has another handle.
    sensor.reset();
    return sample;
}

void CardMonitor::take(const Sample& sample) {
    if (access_ == Access::open) {
        const bool was_healthy = reading_.health == Reading::Health::healthy;
        read_failure_ = sample.failure;
        if (sample.reading && sample.reading->health != Reading::Health::lost) {
            reading_ = *sample.reading;
            choose_fan_speed();
        } else {
            reading_.health = sample.reading ? sample.reading->health : sample.health;
            drop_measurements();
        }
        if (!was_healthy && reading_.health == Reading::Health::healthy) setter_.forget();
    }
    for (const DriverEvent& event : sample.events) events_.on_event(event);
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
        if (!value || reading_.ranges.why_lacking(key_of(setting)) != nullptr) return;
        if (std::ranges::count(refusals, key_of(setting), &Refusal::key) == 0) {
            values[setting] = *value;
        } else if (setting != Setting::fans && values_.contains(setting)) {
            // A typo in a new power limit must not lift the old one.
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
    if (access_ != Access::closed) setter_.advance();
    if (access_ == Access::open || !sensor_open_ || sensor_thread_.busy()) return;
    sensor_open_ = false;
    sensor_thread_.start([this, sensor = sensor_] {
        sensor->reset();
        return [this] { events_.on_call_ended(); };
    });
}

std::vector<std::string> CardMonitor::problems() const {
    std::vector<std::string> problems = setter_.problems();
    for (const Refusal& refusal : out_of_range(controls_, reading_.ranges))
        problems.push_back(formatted("{} {}", refusal.key, refusal.problem));
    for (const Refusal& refusal : unsupported(controls_, reading_.ranges))
        problems.push_back(formatted("cannot set {}: {}", refusal.key, refusal.problem));
    const bool bounds_own_speed = controls_.sets_fans() && !controls_.fan_percent && !controls_.target_temp_c;
    if (bounds_own_speed && reading_.temp_c && !reading_.fan_percent &&
        reading_.ranges.why_lacking("fan_percent") == nullptr)
        problems.emplace_back("cannot keep its fans within bounds, as it does not report their speed");
    if (sensor_thread_.busy_for() > hang_limit)
        problems.push_back(
            formatted("{} hangs while it reads this card, so its temperature is unknown", driver_->name()));
    if (!read_failure_.empty()) problems.push_back("cannot read this card: " + read_failure_);
    return problems;
}

}  // namespace adit::hardware
