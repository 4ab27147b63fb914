#include "hardware/nvml/sensor.hpp"

#include <algorithm>

#include "hardware/nvml/xid.hpp"

namespace adit::hardware::nvml {
namespace {

/// 0 for a field that the driver or the card lacks.
unsigned read_field(Handle card, unsigned number) {
    FieldValue field{.field = number};
    const bool reported = get_fields(card, 1, &field) == Status::success && field.status == Status::success;
    return reported ? static_cast<unsigned>(field.value) : 0;
}

class NvmlSensor final : public Sensor {
public:
    explicit NvmlSensor(const std::string& pci);
    NvmlSensor(const NvmlSensor&) = delete;
    NvmlSensor& operator=(const NvmlSensor&) = delete;
    ~NvmlSensor() override;

    Reading read() override;
    std::vector<DriverEvent> take_events() override;

private:
    Device device_;
    Reading description_;
    EventSet events_ = nullptr;
};

NvmlSensor::NvmlSensor(const std::string& pci) : device_(pci), description_(device_.describe()) {
    if (create_events(&events_) != Status::success) {
        events_ = nullptr;
    } else if (register_events(device_.handle(), xid_event, events_) != Status::success) {
        free_events(events_);
        events_ = nullptr;
    }
}

NvmlSensor::~NvmlSensor() {
    if (events_ != nullptr) free_events(events_);
}

Reading NvmlSensor::read() {
    Handle card = device_.handle();
    Reading reading = description_;
    // The driver's own verdict, from version 570 on.
    const auto advice = static_cast<RecoveryAction>(read_field(card, recovery_action_field));
    if (advice == RecoveryAction::reset || advice == RecoveryAction::drain_and_reset)
        reading.health = Reading::Health::needs_reset;
    reading.reboot_advised = advice == RecoveryAction::reboot;
    if (const unsigned celsius = read_field(card, memory_temp_field); celsius > 0)
        reading.memory_temp_c = celsius;
    const auto reported = [&reading](Status status) {
        // Of a mere reading, "not found" may mean the sensor.
        if (status != Status::not_found) reading.health = std::max(reading.health, health_after(status));
        return status == Status::success;
    };

    unsigned value = 0;
    Temperature temperature{.version = first_version<Temperature>, .sensor = core_sensor};
    if (reported(get_temperature(card, &temperature))) {
        reading.temp_c = temperature.celsius;
    } else if (reported(old_get_temperature(card, core_sensor, &value))) {
        reading.temp_c = value;
    }
    if (reported(get_power_mw(card, &value))) reading.watts = value / 1000.0;
    if (reported(get_limit_mw(card, &value))) reading.power_limit_w = value / 1000.0;
    if (reported(get_clock(card, Domain::core, &value))) reading.core_clock_mhz = value;
    if (reported(get_clock(card, Domain::memory, &value))) reading.memory_clock_mhz = value;
    if (reported(get_fan(card, 0, &value)) || reported(old_get_fan(card, &value)))
        reading.fan_percent = value;
    unsigned long long reasons = 0;
    if (reported(get_reasons(card, &reasons)) || reported(old_get_reasons(card, &reasons)))
        reading.slowed = (reasons & slowdown_reasons) != 0;
    return reading;
}

std::vector<DriverEvent> NvmlSensor::take_events() {
    // A failing card can raise them without end.
    constexpr size_t most_at_once = 16;
    std::vector<DriverEvent> xids;
    Event event{};
    while (events_ != nullptr && xids.size() < most_at_once &&
           wait_for_event(events_, &event, 0) == Status::success) {
        xids.push_back(event_for_xid(static_cast<int>(event.data)));
    }
    return xids;
}

}  // namespace

std::unique_ptr<Sensor> open_sensor(const std::string& pci) {
    return std::make_unique<NvmlSensor>(pci);
}

}  // namespace adit::hardware::nvml
