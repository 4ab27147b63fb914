// The part of NVML's C interface that adit uses. It is declared here so that the build needs no nvml.h, and
// looked up at run time because each driver has another set of calls.
#pragma once

#include <array>

namespace adit::hardware::nvml {

enum class Status : unsigned {
    success = 0,
    invalid_argument = 2,
    not_supported = 3,
    no_permission = 4,
    not_found = 6,
    driver_not_loaded = 9,
    function_not_found = 13,
    gpu_is_lost = 15,
    reset_required = 16,
    version_mismatch = 18,
    argument_version_mismatch = 25,
    deprecated = 26,
    gpu_not_found = 28,
};

using Handle = struct OpaqueDevice*;
using EventSet = struct OpaqueEventSet*;

enum class Domain : unsigned { core = 0, memory = 2 };
enum class RecoveryAction : unsigned { reset = 1, reboot = 2, drain_and_reset = 4 };

inline constexpr unsigned core_sensor = 0;
inline constexpr unsigned automatic_fan_policy = 0;
inline constexpr unsigned slowdown_threshold = 1;
inline constexpr unsigned memory_temp_field = 82;
inline constexpr unsigned recovery_action_field = 230;
inline constexpr unsigned long long xid_event = 0x8;
/// Hardware slowdown, thermal slowdown by the driver and by the board, and the power supply's brake.
inline constexpr unsigned long long slowdown_reasons = 0x8 | 0x20 | 0x40 | 0x80;
inline constexpr unsigned text_size = 96;

template <class Structure>
inline constexpr unsigned first_version = sizeof(Structure) | 1U << 24;

struct PciInfo {
    std::array<char, 16> short_text;
    unsigned domain, bus, device, device_id, subsystem_id;
    std::array<char, 32> text;
};

struct Temperature {
    unsigned version, sensor;
    int celsius;
};

struct ClockOffset {
    unsigned version;
    Domain domain;
    unsigned performance_state;
    int mhz, least_mhz, most_mhz;
};

struct Event {
    Handle device;
    unsigned long long type, data;
    unsigned gpu_instance, compute_instance;
};

struct FieldValue {
    unsigned field, scope;
    long long timestamp, latency_us;
    unsigned value_type;
    Status status;
    unsigned long long value;
};

/// Null if the library is not loaded or lacks it.
void* find_symbol(const char* name);

template <class... Arguments>
struct Call {
    const char* name;

    bool exists() const { return find_symbol(name) != nullptr; }
    Status operator()(Arguments... arguments) const {
        const auto function = reinterpret_cast<Status (*)(Arguments...)>(find_symbol(name));
        return function != nullptr ? function(arguments...) : Status::function_not_found;
    }
};

inline constexpr Call<> init{"nvmlInit_v2"};
inline constexpr Call<> shut_down{"nvmlShutdown"};
inline constexpr Call<unsigned*> get_count{"nvmlDeviceGetCount_v2"};
inline constexpr Call<unsigned, Handle*> get_by_index{"nvmlDeviceGetHandleByIndex_v2"};
inline constexpr Call<const char*, Handle*> get_by_pci{"nvmlDeviceGetHandleByPciBusId_v2"};
inline constexpr Call<Handle, PciInfo*> get_pci{"nvmlDeviceGetPciInfo_v3"};
inline constexpr Call<Handle, char*, unsigned> get_uuid{"nvmlDeviceGetUUID"};
inline constexpr Call<Handle, char*, unsigned> get_name{"nvmlDeviceGetName"};

inline constexpr Call<Handle, Temperature*> get_temperature{"nvmlDeviceGetTemperatureV"};
inline constexpr Call<Handle, unsigned, unsigned*> old_get_temperature{"nvmlDeviceGetTemperature"};
inline constexpr Call<Handle, unsigned, unsigned*> get_threshold{"nvmlDeviceGetTemperatureThreshold"};
inline constexpr Call<Handle, unsigned*> get_power_mw{"nvmlDeviceGetPowerUsage"};
inline constexpr Call<Handle, Domain, unsigned*> get_clock{"nvmlDeviceGetClockInfo"};
inline constexpr Call<Handle, unsigned long long*> get_reasons{"nvmlDeviceGetCurrentClocksEventReasons"};
inline constexpr Call<Handle, unsigned long long*> old_get_reasons{
    "nvmlDeviceGetCurrentClocksThrottleReasons"};
inline constexpr Call<Handle, int, FieldValue*> get_fields{"nvmlDeviceGetFieldValues"};

inline constexpr Call<EventSet*> create_events{"nvmlEventSetCreate"};
inline constexpr Call<Handle, unsigned long long, EventSet> register_events{"nvmlDeviceRegisterEvents"};
inline constexpr Call<EventSet, Event*, unsigned> wait_for_event{"nvmlEventSetWait_v2"};
inline constexpr Call<EventSet> free_events{"nvmlEventSetFree"};

inline constexpr Call<Handle, unsigned*> get_limit_mw{"nvmlDeviceGetPowerManagementLimit"};
inline constexpr Call<Handle, unsigned*> get_default_limit_mw{"nvmlDeviceGetPowerManagementDefaultLimit"};
inline constexpr Call<Handle, unsigned*, unsigned*> get_limit_range_mw{
    "nvmlDeviceGetPowerManagementLimitConstraints"};
inline constexpr Call<Handle, unsigned> set_limit_mw{"nvmlDeviceSetPowerManagementLimit"};

inline constexpr Call<Handle, Domain, unsigned*> get_max_clock{"nvmlDeviceGetMaxClockInfo"};
inline constexpr Call<Handle, Domain, unsigned, unsigned*, unsigned*> get_clock_range{
    "nvmlDeviceGetMinMaxClockOfPState"};
inline constexpr Call<Handle, unsigned, unsigned> lock_clock{"nvmlDeviceSetGpuLockedClocks"};
inline constexpr Call<Handle> unlock_clock{"nvmlDeviceResetGpuLockedClocks"};

inline constexpr Call<Handle, unsigned, unsigned> lock_memory_clock{"nvmlDeviceSetMemoryLockedClocks"};
inline constexpr Call<Handle> unlock_memory_clock{"nvmlDeviceResetMemoryLockedClocks"};
inline constexpr Call<Handle, ClockOffset*> get_offset{"nvmlDeviceGetClockOffsets"};
inline constexpr Call<Handle, ClockOffset*> set_offset{"nvmlDeviceSetClockOffsets"};
inline constexpr Call<Handle, int*, int*> old_get_core_offset_range{"nvmlDeviceGetGpcClkMinMaxVfOffset"};
inline constexpr Call<Handle, int*, int*> old_get_memory_offset_range{"nvmlDeviceGetMemClkMinMaxVfOffset"};
inline constexpr Call<Handle, int> old_set_core_offset{"nvmlDeviceSetGpcClkVfOffset"};
inline constexpr Call<Handle, int> old_set_memory_offset{"nvmlDeviceSetMemClkVfOffset"};

inline constexpr Call<Handle, unsigned*> get_fan_count{"nvmlDeviceGetNumFans"};
inline constexpr Call<Handle, unsigned, unsigned*> get_fan{"nvmlDeviceGetFanSpeed_v2"};
inline constexpr Call<Handle, unsigned*> old_get_fan{"nvmlDeviceGetFanSpeed"};
inline constexpr Call<Handle, unsigned*, unsigned*> get_fan_range{"nvmlDeviceGetMinMaxFanSpeed"};
inline constexpr Call<Handle, unsigned, unsigned> set_fan{"nvmlDeviceSetFanSpeed_v2"};
inline constexpr Call<Handle, unsigned> set_default_fan{"nvmlDeviceSetDefaultFanSpeed_v2"};
inline constexpr Call<Handle, unsigned, unsigned> set_fan_policy{"nvmlDeviceSetFanControlPolicy"};

}  // namespace adit::hardware::nvml
