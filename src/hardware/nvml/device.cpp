#include "hardware/nvml/device.hpp"

#include <dlfcn.h>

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
    const bool reported = get_threshold(card, slowdown_threshold, &celsius) == Status::success;
    return reported && celsius >= least_c && celsius <= most_c ? std::optional<double>(celsius)
                                                               : std::nullopt;
}

}  // namespace

void* find_symbol(const char* name) {
    void* library = loaded_library;
    return library != nullptr ? dlsym(library, name) : nullptr;
}

Error::Error(Status status) : CardError(status_text(status), health_after(status)) {}

bool is_lacking(Status status) {
    return status == Status::function_not_found || status == Status::not_supported ||
           status == Status::argument_version_mismatch || status == Status::deprecated;
}

Reading::Health health_after(Status status) {
    if (status == Status::gpu_is_lost || status == Status::gpu_not_found || status == Status::not_found)
        return Reading::Health::lost;
    return status == Status::reset_required ? Reading::Health::needs_reset : Reading::Health::healthy;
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

}  // namespace adit::hardware::nvml
