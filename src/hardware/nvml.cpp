#include "hardware/nvml.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "platform/format.hpp"

namespace adit::hardware::nvml {
namespace {

/// Never unloaded: a thread may be stuck inside it.
std::atomic<void*> loaded_library = nullptr;

void load_library() {
    if (loaded_library != nullptr) return;
    const char* chosen = std::getenv("ADIT_NVML");
    void* library = dlopen(chosen != nullptr && *chosen != '\0' ? chosen : "libnvidia-ml.so.1", RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(dlerror());
    loaded_library = library;
}

std::string status_text(Status status) {
    switch (status) {
        case Status::invalid_argument: return "the driver does not take that value";
        case Status::not_supported: return "the card does not support it";
        case Status::no_permission: return "it needs root; run adit as root, or with adit-helper.service";
        case Status::driver_not_loaded: return "NVIDIA's driver is not loaded";
        case Status::function_not_found: return "the driver has no call for it";
        case Status::not_found:
        case Status::gpu_not_found:
        case Status::gpu_is_lost: return "the card is lost";
        case Status::reset_required: return "the card needs a reset";
        case Status::version_mismatch: return "the driver has been updated since it was loaded; reboot";
        default: break;
    }
    const auto describe = reinterpret_cast<const char* (*)(Status)>(find_symbol("nvmlErrorString"));
    return formatted("NVML error {}{}", static_cast<unsigned>(status),
                     describe != nullptr ? formatted(" ({})", describe(status)) : "");
}

void require(Status status) {
    if (status != Status::success) throw Error(status);
}

std::string read_name(const Call<Handle, char*, unsigned>& call, Handle card) {
    std::array<char, text_size + 1> text{};
    return call(card, text.data(), text_size) == Status::success ? text.data() : "";
}

template <class Number>
std::optional<Range> read_range(const Call<Handle, Number*, Number*>& call, Handle card,
                                double per_unit = 1) {
    Number least = 0;
    Number most = 0;
    if (call(card, &least, &most) != Status::success || least > most) return std::nullopt;
    return Range{least / per_unit, most / per_unit};
}

std::optional<Range> read_clock_range(Handle card) {
    unsigned least = 0;
    unsigned most = 0;
    if (get_clock_range(card, Domain::core, 0, &least, &most) != Status::success) least = 0;
    if (get_max_clock(card, Domain::core, &most) != Status::success) return std::nullopt;
    return Range{static_cast<double>(least), static_cast<double>(most)};
}

std::optional<Range> read_offset_range(Handle card, Domain domain) {
    ClockOffset offset{.version = first_version<ClockOffset>, .domain = domain};
    if (get_offset(card, &offset) == Status::success)
        return Range{static_cast<double>(offset.least_mhz), static_cast<double>(offset.most_mhz)};
    return read_range(domain == Domain::core ? old_get_core_offset_range : old_get_memory_offset_range, card);
}

/// A lock can choose the clock of any performance state, so only the top bounds it.
std::optional<Range> read_memory_clock_range(Handle card) {
    unsigned most = 0;
    if (get_max_clock(card, Domain::memory, &most) != Status::success) return std::nullopt;
    return Range{1, static_cast<double>(most)};
}

std::optional<double> read_slowdown_temp(Handle card) {
    // Newer cards count some of their limits from another one, and such a number is no temperature.
    constexpr unsigned least_c = 50;
    constexpr unsigned most_c = 150;
    unsigned celsius = 0;
    const bool told = get_threshold(card, slowdown_threshold, &celsius) == Status::success;
    return told && celsius >= least_c && celsius <= most_c ? std::optional<double>(celsius) : std::nullopt;
}

/// 0 for a field that the driver or the card lacks.
unsigned read_field(Handle card, unsigned number) {
    FieldValue field{.field = number};
    const bool told = get_fields(card, 1, &field) == Status::success && field.status == Status::success;
    return told ? static_cast<unsigned>(field.value) : 0;
}

}  // namespace

void* find_symbol(const char* name) {
    void* library = loaded_library;
    return library != nullptr ? dlsym(library, name) : nullptr;
}

Error::Error(Status status) : std::runtime_error(status_text(status)), status_(status) {}

bool is_lacking(Status status) {
    return status == Status::function_not_found || status == Status::not_supported ||
           status == Status::argument_version_mismatch || status == Status::deprecated;
}

Reading::Health health_after(Status status) {
    if (status == Status::gpu_is_lost || status == Status::gpu_not_found || status == Status::not_found)
        return Reading::Health::lost;
    return status == Status::reset_required ? Reading::Health::needs_reset : Reading::Health::sound;
}

Session::Session() {
    load_library();
    require(init());
}

unsigned Session::card_count() const {
    unsigned count = 0;
    require(get_count(&count));
    return count;
}

Device::Device(unsigned index) {
    require(get_by_index(index, &handle_));
}

Device::Device(const std::string& pci) {
    require(get_by_pci(pci.c_str(), &handle_));
}

Reading Device::describe() const {
    PciInfo pci{};
    require(get_pci(handle_, &pci));
    unsigned default_mw = 0;
    const bool has_default = get_default_limit_mw(handle_, &default_mw) == Status::success;
    return {
        .pci = formatted("{:04x}:{:02x}:{:02x}.0", pci.domain, pci.bus, pci.device),
        .uuid = read_name(get_uuid, handle_),
        .name = read_name(get_name, handle_),
        .ranges = {.power_limit_w = read_range(get_limit_range_mw, handle_, 1000),
                   .core_clock_mhz = read_clock_range(handle_),
                   .core_offset_mhz = read_offset_range(handle_, Domain::core),
                   .memory_offset_mhz = read_offset_range(handle_, Domain::memory),
                   .fan_percent = read_range(get_fan_range, handle_),
                   .default_power_limit_w = has_default ? std::optional(default_mw / 1000.0) : std::nullopt,
                   .memory_clock_mhz = read_memory_clock_range(handle_),
                   .slowdown_temp_c = read_slowdown_temp(handle_)}};
}

Gauge::Gauge(const std::string& pci) : device_(pci), description_(device_.describe()) {
    if (create_events(&events_) != Status::success) {
        events_ = nullptr;
    } else if (register_events(device_.handle(), xid_event, events_) != Status::success) {
        free_events(events_);
        events_ = nullptr;
    }
}

Gauge::~Gauge() {
    if (events_ != nullptr) free_events(events_);
}

Reading Gauge::read() const {
    Handle card = device_.handle();
    Reading reading = description_;
    // The driver's own verdict, from version 570 on.
    const auto advice = static_cast<RecoveryAction>(read_field(card, recovery_action_field));
    if (advice == RecoveryAction::reset || advice == RecoveryAction::drain_and_reset)
        reading.health = Reading::Health::needs_reset;
    reading.reboot_advised = advice == RecoveryAction::reboot;
    if (const unsigned celsius = read_field(card, memory_temp_field); celsius > 0)
        reading.memory_temp_c = celsius;
    const auto told = [&reading](Status status) {
        // Of a mere reading, "not found" may mean the sensor.
        if (status != Status::not_found) reading.health = std::max(reading.health, health_after(status));
        return status == Status::success;
    };

    unsigned value = 0;
    Temperature temperature{.version = first_version<Temperature>, .sensor = core_sensor};
    if (told(get_temperature(card, &temperature))) {
        reading.temp_c = temperature.celsius;
    } else if (told(old_get_temperature(card, core_sensor, &value))) {
        reading.temp_c = value;
    }
    if (told(get_power_mw(card, &value))) reading.watts = value / 1000.0;
    if (told(get_limit_mw(card, &value))) reading.power_limit_w = value / 1000.0;
    if (told(get_clock(card, Domain::core, &value))) reading.core_clock_mhz = value;
    if (told(get_clock(card, Domain::memory, &value))) reading.memory_clock_mhz = value;
    if (told(get_fan(card, 0, &value)) || told(old_get_fan(card, &value))) reading.fan_percent = value;
    unsigned long long reasons = 0;
    if (told(get_reasons(card, &reasons)) || told(old_get_reasons(card, &reasons)))
        reading.slowed = (reasons & slowdown_reasons) != 0;
    return reading;
}

std::vector<int> Gauge::take_xids() {
    // A failing card can raise them without end.
    constexpr size_t most_at_once = 16;
    std::vector<int> xids;
    Event event{};
    while (events_ != nullptr && xids.size() < most_at_once &&
           wait_for_event(events_, &event, 0) == Status::success) {
        xids.push_back(static_cast<int>(event.data));
    }
    return xids;
}

}  // namespace adit::hardware::nvml
