#include "hardware/controls.hpp"

#include <algorithm>

#include "platform/format.hpp"

namespace adit::hardware {

Controls Controls::of_fans() const {
    return {.fan_percent = fan_percent,
            .target_temp_c = target_temp_c,
            .fan_min_percent = fan_min_percent,
            .fan_max_percent = fan_max_percent};
}

std::vector<Refusal> out_of_range(const Controls& controls, const Ranges& ranges) {
    std::vector<Refusal> refusals;
    const auto check = [&](const char* key, std::optional<double> value, const std::optional<Range>& range) {
        if (!value || !range || (*value >= range->least && *value <= range->most)) return;
        refusals.push_back(
            {key, formatted("must be from {:g} to {:g} for this card", range->least, range->most)});
    };
    check("power_limit_w", controls.power_limit_w, ranges.power_limit_w);
    check("core_clock_mhz", controls.core_clock_mhz, ranges.core_clock_mhz);
    check("memory_clock_mhz", controls.memory_clock_mhz, ranges.memory_clock_mhz);
    check("core_offset_mhz", controls.core_offset_mhz, ranges.core_offset_mhz);
    check("memory_offset_mhz", controls.memory_offset_mhz, ranges.memory_offset_mhz);
    check("fan_percent", controls.fan_percent, ranges.fan_percent);
    // A bound that is wider than the card's own can be kept.
    if (const std::optional<Range>& fans = ranges.fan_percent) {
        check("fan_min_percent", controls.fan_min_percent, Range{0, fans->most});
        check("fan_max_percent", controls.fan_max_percent, Range{fans->least, 100});
    }
    return refusals;
}

const std::string* Ranges::why_lacking(std::string_view key) const {
    const auto found = std::ranges::find(lacking, key, &Refusal::key);
    return found != lacking.end() ? &found->problem : nullptr;
}

std::vector<Refusal> unsupported(const Controls& controls, const Ranges& ranges) {
    std::vector<Refusal> refusals;
    const auto check = [&](const char* key, std::optional<double> value, bool is_for_fans = false) {
        if (!value) return;
        if (const std::string* why = ranges.why_lacking(is_for_fans ? "fan_percent" : key)) {
            refusals.push_back({key, *why});
        } else if (is_for_fans && ranges.why_lacking("stop_temp_c") != nullptr) {
            refusals.push_back({key, "the fans stay automatic on a card with no temperature sensor"});
        }
    };
    check("power_limit_w", controls.power_limit_w);
    check("core_clock_mhz", controls.core_clock_mhz);
    check("memory_clock_mhz", controls.memory_clock_mhz);
    check("core_offset_mhz", controls.core_offset_mhz);
    check("memory_offset_mhz", controls.memory_offset_mhz);
    check("fan_percent", controls.fan_percent, true);
    check("target_temp_c", controls.target_temp_c, true);
    check("fan_min_percent", controls.fan_min_percent, true);
    check("fan_max_percent", controls.fan_max_percent, true);
    return refusals;
}

}  // namespace adit::hardware
