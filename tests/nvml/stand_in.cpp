// A stand-in for libnvidia-ml.so.1, which tests/harness/nvml.py steers. Its cards are folders, named by PCI
// address, in the folder that NVML_STAND_IN names. Each value is the text of a symbolic link: that is
// replaced in one step, and can be written even by a process that may write no files.
//
// It shares no declaration with adit, so that a slip in one shows.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "nvml/modelled_card.hpp"

namespace {

namespace fs = std::filesystem;

enum Result : int {
    success = 0,
    uninitialized = 1,
    invalid_argument = 2,
    not_supported = 3,
    not_found = 6,
    driver_not_loaded = 9,
    timeout = 10,
    gpu_is_lost = 15,
    reset_required = 16,
    argument_version_mismatch = 25,
};

constexpr unsigned fan_count = 2;
constexpr unsigned core_domain = 0;
constexpr unsigned memory_domain = 2;
constexpr unsigned long long xid_events = 8;
constexpr unsigned default_limit_mw = 250'000;

struct Limits {
    long least, most;
};

constexpr Limits limit_mw{100'000, 350'000};
constexpr Limits core_clock_mhz{210, 2100};
constexpr Limits memory_clock_mhz{405, 7000};
constexpr Limits core_offset_mhz{-1000, 1000};
constexpr Limits memory_offset_mhz{-2000, 6000};
constexpr Limits fan_percent{30, 100};

/// A handle points to its card's PCI address.
using Card = const std::string*;

std::mutex mutex;
int holds = 0;

fs::path root() {
    const char* folder = std::getenv("NVML_STAND_IN");
    return folder != nullptr ? folder : "/nonexistent";
}

fs::path folder_of(Card card) {
    return card != nullptr ? root() / "cards" / *card : root();
}

std::string get(const fs::path& link) {
    std::error_code absent;
    return fs::read_symlink(link, absent);
}

void erase(const fs::path& link) {
    unlink(link.c_str());
}

void put(const fs::path& link, const std::string& text) {
    const fs::path draft = root() / ("draft-" + std::to_string(gettid()));
    erase(draft);
    if (symlink(text.c_str(), draft.c_str()) == 0) rename(draft.c_str(), link.c_str());
}

double number(Card card, const char* name, double otherwise = 0) {
    const std::string text = get(folder_of(card) / name);
    return text.empty() ? otherwise : std::stod(text);
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
    std::error_code absent;
    std::vector<fs::path> entries(fs::directory_iterator(folder, absent), {});
    std::sort(entries.begin(), entries.end());
    return entries;
}

std::vector<Card> present_cards() {
    static auto* const addresses = new std::set<std::string>;
    std::vector<Card> cards;
    const std::lock_guard lock(mutex);
    for (const fs::path& folder : sorted_entries(root() / "cards")) {
        if (get(folder / "health") != "vanished")
            cards.push_back(&*addresses->insert(folder.filename()).first);
    }
    return cards;
}

/// Hangs or fails where the test has asked for it.
int injected(const char* call, Card card) {
    const auto fault = [&] {
        const std::string own = get(folder_of(card) / "faults" / call);
        return own.empty() ? get(root() / "faults" / call) : own;
    };
    while (fault() == "hang") {
        put(root() / "hanging" / (std::to_string(getpid()) + "-" + std::to_string(gettid())), call);
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    erase(root() / "hanging" / (std::to_string(getpid()) + "-" + std::to_string(gettid())));
    return std::atoi(fault().c_str());
}

/// What every call but the first goes through. A card's names can be read whatever its health.
int answer(const char* call, Card card, const std::function<int()>& act, bool needs_health = true) {
    if (const int fault = injected(call, card)) return fault;
    if (const std::lock_guard lock(mutex); holds == 0) return uninitialized;
    const std::string health = card != nullptr && needs_health ? get(folder_of(card) / "health") : "";
    if (health == "lost" || health == "vanished") return gpu_is_lost;
    return health == "needs_reset" ? reset_required : act();
}

template <class Number, class Value>
int report(const char* call, Card card, Number* place, Value value) {
    return answer(call, card, [&] {
        *place = static_cast<Number>(value);
        return success;
    });
}

template <class Number>
int tell_limits(const char* call, Card card, Number* least, Number* most, Limits limits) {
    *least = static_cast<Number>(limits.least);
    return report(call, card, most, limits.most);
}

int tell_text(const char* call, Card card, char* place, unsigned size, const std::string& text) {
    return answer(
        call, card,
        [&] { return std::snprintf(place, size, "%s", text.c_str()) < 0 ? invalid_argument : success; },
        false);
}

void record(const char* call, Card card, const std::vector<long>& arguments) {
    std::string text = *card + " " + call;
    for (const long argument : arguments) text += " " + std::to_string(argument);
    static long next = 0;
    const std::lock_guard lock(mutex);
    while (symlink(text.c_str(), (root() / "calls" / std::to_string(next++)).c_str()) != 0 &&
           errno == EEXIST) {
    }
}

/// The last argument is the value. The card's own is kept as no link at all.
int set(const char* call, Card card, const std::string& name, const std::vector<long>& arguments,
        Limits limits, long own) {
    record(call, card, arguments);
    return answer(call, card, [&] {
        const long value = arguments.back();
        if (value < limits.least || value > limits.most) return invalid_argument;
        const fs::path link = folder_of(card) / "set" / name;
        value == own ? erase(link) : put(link, std::to_string(value));
        return success;
    });
}

int unset(const char* call, Card card, const std::string& name, const std::vector<long>& arguments) {
    record(call, card, arguments);
    return answer(call, card, [&] {
        erase(folder_of(card) / "set" / name);
        return success;
    });
}

std::string fan_name(unsigned fan) {
    return "fan" + std::to_string(fan);
}

struct PciInfo {
    char legacy_bus_id[16];
    unsigned domain, bus, device, device_id, subsystem_id;
    char bus_id[32];
};

struct Temperature {
    unsigned version, sensor;
    int temperature;
};

struct ClockOffset {
    unsigned version, domain, pstate;
    int offset, least, most;
};

struct EventData {
    Card card;
    unsigned long long type, data;
    unsigned gpu_instance, compute_instance;
};

struct FieldValue {
    unsigned field, scope;
    long long timestamp, latency;
    unsigned type;
    int result;
    unsigned value, unused;
};

using EventSet = std::vector<Card>;

bool is_known(const ClockOffset& offset) {
    return (offset.domain == core_domain || offset.domain == memory_domain) &&
           (offset.pstate == 0 || offset.pstate == 2);
}

}  // namespace

#define NVML extern "C" __attribute__((visibility("default"))) int

NVML nvmlInit_v2() {
    if (const int fault = injected(__func__, nullptr)) return fault;
    if (!fs::exists(root())) return driver_not_loaded;
    const std::lock_guard lock(mutex);
    if (++holds == 1) put(root() / "holders" / std::to_string(getpid()), "open");
    return success;
}

NVML nvmlShutdown() {
    return answer(__func__, nullptr, [] {
        const std::lock_guard lock(mutex);
        if (--holds == 0) erase(root() / "holders" / std::to_string(getpid()));
        return success;
    });
}

NVML nvmlDeviceGetCount_v2(unsigned* count) {
    return report(__func__, nullptr, count, present_cards().size());
}

NVML nvmlDeviceGetHandleByIndex_v2(unsigned index, Card* card) {
    const std::vector<Card> cards = present_cards();
    if (index >= cards.size()) return invalid_argument;
    *card = cards[index];
    return answer(
        __func__, *card, [] { return success; }, false);
}

NVML nvmlDeviceGetHandleByPciBusId_v2(const char* pci, Card* card) {
    for (Card each : present_cards()) {
        if (*each == pci)
            return answer(
                __func__, *card = each, [] { return success; }, false);
    }
    return not_found;
}

NVML nvmlDeviceGetPciInfo_v3(Card card, PciInfo* pci) {
    std::sscanf(card->c_str(), "%x:%x:%x", &pci->domain, &pci->bus, &pci->device);
    return tell_text(__func__, card, pci->bus_id, sizeof pci->bus_id, "0000" + *card);
}

NVML nvmlDeviceGetUUID(Card card, char* text, unsigned size) {
    return tell_text(__func__, card, text, size, get(folder_of(card) / "uuid"));
}

NVML nvmlDeviceGetName(Card card, char* text, unsigned size) {
    return tell_text(__func__, card, text, size, get(folder_of(card) / "name"));
}

NVML nvmlDeviceGetTemperatureV(Card card, Temperature* asked) {
    if (asked->version != 0x0100'000c) return argument_version_mismatch;
    return report(__func__, card, &asked->temperature, number(card, "temp_c"));
}

NVML nvmlDeviceGetTemperature(Card card, unsigned /*sensor*/, unsigned* celsius) {
    return report(__func__, card, celsius, number(card, "temp_c"));
}

/// The limit for shutting down comes first, and the one that the fans aim at is the fourth.
NVML nvmlDeviceGetTemperatureThreshold(Card card, unsigned which, unsigned* celsius) {
    return report(__func__, card, celsius,
                  which == 1   ? number(card, "slowdown_temp_c", 95)
                  : which == 0 ? 98
                               : 83);
}

NVML nvmlDeviceGetPowerUsage(Card card, unsigned* mw) {
    return report(__func__, card, mw, modelled_watts(folder_of(card)).value_or(number(card, "watts")) * 1000);
}

NVML nvmlDeviceGetClockInfo(Card card, unsigned domain, unsigned* mhz) {
    return report(__func__, card, mhz,
                  domain == memory_domain
                      ? number(card, "set/memory_clock_mhz", 7000) + number(card, "set/memory_offset_mhz") / 2
                      : number(card, "set/core_clock_mhz", 1800));
}

NVML nvmlDeviceGetCurrentClocksEventReasons(Card card, unsigned long long* reasons) {
    // A mining card is always at its power cap.
    return report(__func__, card, reasons, number(card, "slowed") != 0 ? 0x24 : 0x04);
}

NVML nvmlDeviceGetCurrentClocksThrottleReasons(Card card, unsigned long long* reasons) {
    return report(__func__, card, reasons, number(card, "slowed") != 0 ? 0x0c : 0x04);
}

NVML nvmlDeviceGetFieldValues(Card card, int count, FieldValue* fields) {
    if (count != 1 || (fields->field != 82 && fields->field != 230)) return invalid_argument;
    const double value =
        fields->field == 82 ? number(card, "memory_temp_c", -1) : number(card, "recovery_action");
    fields->type = 1;
    fields->result = value < 0 ? not_supported : success;
    return report(__func__, card, &fields->value, std::max(value, 0.0));
}

NVML nvmlEventSetCreate(EventSet** events) {
    return answer(__func__, nullptr, [&] {
        *events = new EventSet;
        return success;
    });
}

NVML nvmlDeviceRegisterEvents(Card card, unsigned long long types, EventSet* events) {
    if ((types & xid_events) != 0) events->push_back(card);
    return answer(
        __func__, card, [] { return success; }, false);
}

/// Unlike the driver, it keeps an Xid until somebody takes it, and never waits.
NVML nvmlEventSetWait_v2(EventSet* events, EventData* event, unsigned /*timeout_ms*/) {
    for (Card card : *events) {
        if (const int fault = injected(__func__, card)) return fault;
        const std::vector<fs::path> xids = sorted_entries(folder_of(card) / "xids");
        if (xids.empty()) continue;
        *event = {card, xid_events, std::strtoull(get(xids.front()).c_str(), nullptr, 10), ~0U, ~0U};
        erase(xids.front());
        return success;
    }
    return timeout;
}

NVML nvmlEventSetFree(EventSet* events) {
    delete events;
    return success;
}

NVML nvmlDeviceGetPowerManagementLimit(Card card, unsigned* mw) {
    return report(__func__, card, mw, number(card, "set/power_limit_mw", default_limit_mw));
}

NVML nvmlDeviceGetPowerManagementDefaultLimit(Card card, unsigned* mw) {
    return report(__func__, card, mw, default_limit_mw);
}

NVML nvmlDeviceGetPowerManagementLimitConstraints(Card card, unsigned* least, unsigned* most) {
    return tell_limits(__func__, card, least, most, limit_mw);
}

NVML nvmlDeviceSetPowerManagementLimit(Card card, unsigned mw) {
    return set(__func__, card, "power_limit_mw", {mw}, limit_mw, default_limit_mw);
}

NVML nvmlDeviceSetPersistenceMode(Card card, unsigned on) {
    return set(__func__, card, "persistence", {on}, {0, 1}, 0);
}

NVML nvmlDeviceGetMaxClockInfo(Card card, unsigned domain, unsigned* mhz) {
    return report(__func__, card, mhz, domain == memory_domain ? 7000 : core_clock_mhz.most);
}

NVML nvmlDeviceGetMinMaxClockOfPState(Card card, unsigned domain, unsigned /*pstate*/, unsigned* least,
                                      unsigned* most) {
    return tell_limits(__func__, card, least, most,
                       domain == memory_domain ? Limits{7000, 7000} : core_clock_mhz);
}

NVML nvmlDeviceSetGpuLockedClocks(Card card, unsigned least, unsigned most) {
    return set(__func__, card, "core_clock_mhz", {least, most}, core_clock_mhz, -1);
}

NVML nvmlDeviceResetGpuLockedClocks(Card card) {
    return unset(__func__, card, "core_clock_mhz", {});
}

NVML nvmlDeviceSetMemoryLockedClocks(Card card, unsigned least, unsigned most) {
    return set(__func__, card, "memory_clock_mhz", {least, most}, memory_clock_mhz, -1);
}

NVML nvmlDeviceResetMemoryLockedClocks(Card card) {
    return unset(__func__, card, "memory_clock_mhz", {});
}

NVML nvmlDeviceGetClockOffsets(Card card, ClockOffset* asked) {
    if (asked->version != 0x0100'0018) return argument_version_mismatch;
    if (!is_known(*asked)) return invalid_argument;
    const bool core = asked->domain == core_domain;
    asked->offset = static_cast<int>(number(card, core ? "set/core_offset_mhz" : "set/memory_offset_mhz"));
    return tell_limits(__func__, card, &asked->least, &asked->most,
                       core ? core_offset_mhz : memory_offset_mhz);
}

NVML nvmlDeviceSetClockOffsets(Card card, ClockOffset* asked) {
    if (asked->version != 0x0100'0018) return argument_version_mismatch;
    if (!is_known(*asked)) return invalid_argument;
    const bool core = asked->domain == core_domain;
    return set(__func__, card, core ? "core_offset_mhz" : "memory_offset_mhz",
               {asked->domain, asked->pstate, asked->offset}, core ? core_offset_mhz : memory_offset_mhz, 0);
}

NVML nvmlDeviceGetGpcClkMinMaxVfOffset(Card card, int* least, int* most) {
    return tell_limits(__func__, card, least, most, core_offset_mhz);
}

NVML nvmlDeviceGetMemClkMinMaxVfOffset(Card card, int* least, int* most) {
    return tell_limits(__func__, card, least, most, memory_offset_mhz);
}

NVML nvmlDeviceSetGpcClkVfOffset(Card card, int mhz) {
    return set(__func__, card, "core_offset_mhz", {mhz}, core_offset_mhz, 0);
}

NVML nvmlDeviceSetMemClkVfOffset(Card card, int mhz) {
    return set(__func__, card, "memory_offset_mhz", {mhz}, memory_offset_mhz, 0);
}

NVML nvmlDeviceGetNumFans(Card card, unsigned* count) {
    return report(__func__, card, count, fan_count);
}

NVML nvmlDeviceGetFanSpeed_v2(Card card, unsigned fan, unsigned* percent) {
    if (fan >= fan_count) return invalid_argument;
    return report(__func__, card, percent, number(card, ("set/" + fan_name(fan)).c_str(), 45));
}

NVML nvmlDeviceGetFanSpeed(Card card, unsigned* percent) {
    return report(__func__, card, percent, number(card, "set/fan0", 45));
}

NVML nvmlDeviceGetMinMaxFanSpeed(Card card, unsigned* least, unsigned* most) {
    return tell_limits(__func__, card, least, most, fan_percent);
}

NVML nvmlDeviceSetFanSpeed_v2(Card card, unsigned fan, unsigned percent) {
    return fan < fan_count ? set(__func__, card, fan_name(fan), {fan, percent}, fan_percent, -1)
                           : invalid_argument;
}

NVML nvmlDeviceSetDefaultFanSpeed_v2(Card card, unsigned fan) {
    return fan < fan_count ? unset(__func__, card, fan_name(fan), {fan}) : invalid_argument;
}

NVML nvmlDeviceSetFanControlPolicy(Card card, unsigned fan, unsigned policy) {
    return fan < fan_count && policy == 0 ? unset(__func__, card, fan_name(fan), {fan, policy})
                                          : invalid_argument;
}
