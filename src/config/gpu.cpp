#include "config/gpu.hpp"

#include <algorithm>
#include <set>

#include "platform/text.hpp"

namespace adit::config {
namespace {

/// A longer number, such as 3060, is part of a model's name.
bool is_card_number(const std::string& text) {
    return text.size() <= 2 && text.find_first_not_of("0123456789") == std::string::npos;
}

void override_with(GpuSettings& settings, const GpuSettings& later) {
    const auto take = [](auto& value, const auto& newer) {
        if (newer) value = newer;
    };
    take(settings.pools, later.pools);
    take(settings.stop_temp_c, later.stop_temp_c);
    take(settings.resume_temp_c, later.resume_temp_c);
    take(settings.stop_memory_temp_c, later.stop_memory_temp_c);
    take(settings.controls.memory_clock_mhz, later.controls.memory_clock_mhz);
    take(settings.controls.power_limit_w, later.controls.power_limit_w);
    take(settings.controls.core_clock_mhz, later.controls.core_clock_mhz);
    take(settings.controls.core_offset_mhz, later.controls.core_offset_mhz);
    take(settings.controls.memory_offset_mhz, later.controls.memory_offset_mhz);
    if (later.controls.fan_percent || later.controls.target_temp_c) {
        settings.controls.fan_percent = later.controls.fan_percent;
        settings.controls.target_temp_c = later.controls.target_temp_c;
    }
    for (const auto& [key, place] : later.places) settings.places[key] = place;
}

}  // namespace

bool names_pci(const std::string& name, const std::string& pci) {
    return !pci.empty() && (name == pci || "0000:" + name == pci || name == "0000" + pci);
}

bool GpuEntry::matches(const CardIdentity& card) const {
    const std::string name = platform::lower_case(match);
    if (is_card_number(name)) return std::stoul(name) == card.index;
    return name == "all" || names_pci(name, card.pci) || name == platform::lower_case(card.uuid) ||
           matches_model(card);
}

bool GpuEntry::matches_model(const CardIdentity& card) const {
    const std::string name = platform::lower_case(match);
    return !is_card_number(name) && name != "all" &&
           platform::lower_case(card.name).find(name) != std::string::npos;
}

bool GpuEntry::operator==(const GpuEntry& other) const {
    const auto content = [](const GpuEntry& entry) {
        const GpuSettings& own = entry.settings;
        return std::tie(entry.match, entry.algorithm, own.pools, own.stop_temp_c, own.resume_temp_c,
                        own.stop_memory_temp_c, own.controls);
    };
    return content(*this) == content(other);
}

GpuSettings settings_for(std::span<const GpuEntry> entries, const CardIdentity& card,
                         const algo::Algorithm* algorithm) {
    GpuSettings settings;
    for (const GpuEntry& entry : entries) {
        if (entry.matches(card) && (entry.algorithm == nullptr || entry.algorithm == algorithm))
            override_with(settings, entry.settings);
    }
    return settings;
}

std::vector<std::string> match_warnings(std::span<const GpuEntry> entries,
                                        std::span<const CardIdentity> cards) {
    std::vector<std::string> warnings;
    for (const GpuEntry& entry : entries) {
        std::set<std::string_view> models;
        for (const CardIdentity& card : cards) {
            if (entry.matches_model(card)) models.insert(card.name);
        }
        if (models.size() > 1) {
            warnings.push_back(
                formatted("{}: '{}' takes in different models: {}; if they need different settings, match "
                          "each card by its number",
                          entry.settings.places.at("match"), entry.match,
                          platform::joined({models.begin(), models.end()})));
        } else if (!cards.empty() &&
                   std::ranges::none_of(cards, [&](const auto& card) { return entry.matches(card); })) {
            warnings.push_back(entry.settings.places.at("match") +
                               ": matches no card in use; see 'adit devices'");
        }
    }
    return warnings;
}

}  // namespace adit::config
