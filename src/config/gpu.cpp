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

std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words(1);
    for (const char letter : platform::lower_case(text)) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
            words.back() += letter;
        } else {
            words.emplace_back();
        }
    }
    std::erase(words, "");
    return words;
}

/// A brand or a model's number, as "6800" and "A750" are, and "Pro", "A40" and "16GB" are not.
bool tells_from_nvidia(const std::string& word) {
    constexpr std::array<std::string_view, 8> brands{"amd",      "radeon", "rx",  "vega",
                                                     "instinct", "intel",  "arc", "iris"};
    return std::ranges::count(brands, word) > 0 ||
           std::ranges::count_if(word, [](char letter) { return letter >= '0' && letter <= '9'; }) >= 3;
}

/// The keys that it sets, other than those of the fans.
std::vector<std::string_view> tuning_keys(const hardware::Controls& controls) {
    std::vector<std::string_view> keys;
    if (controls.power_limit_w) keys.emplace_back("power_limit_w");
    if (controls.core_clock_mhz) keys.emplace_back("core_clock_mhz");
    if (controls.memory_clock_mhz) keys.emplace_back("memory_clock_mhz");
    if (controls.core_offset_mhz) keys.emplace_back("core_offset_mhz");
    if (controls.memory_offset_mhz) keys.emplace_back("memory_offset_mhz");
    return keys;
}

GpuSettings without_tuning(GpuSettings settings) {
    for (const std::string_view key : tuning_keys(settings.controls)) settings.places.erase(std::string(key));
    settings.controls = settings.controls.of_fans();
    return settings;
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
    take(settings.controls.fan_min_percent, later.controls.fan_min_percent);
    take(settings.controls.fan_max_percent, later.controls.fan_max_percent);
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

bool GpuEntry::names(const CardIdentity& card) const {
    const std::string name = platform::lower_case(match);
    // A low number may be that of an NVIDIA card that is missing.
    if (is_card_number(name)) return matches(card) && card.index >= first_number_of_other_makers;
    if (names_pci(name, card.pci) || name == platform::lower_case(card.uuid)) return true;
    // Whole words, or the "1030" of a GT 1030 would name a gfx1030.
    const std::vector<std::string> words = words_of(name);
    const std::vector<std::string> model = words_of(card.name);
    return matches_model(card) &&
           std::search(model.begin(), model.end(), words.begin(), words.end()) != model.end() &&
           std::ranges::any_of(words, tells_from_nvidia);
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
            override_with(settings, entry.may_tune(card) ? entry.settings : without_tuning(entry.settings));
    }
    return settings;
}

std::string withheld_warning(std::span<const GpuEntry> entries, const CardIdentity& card) {
    std::vector<std::string_view> withheld;
    for (const GpuEntry& entry : entries) {
        if (!card.must_be_named || !entry.matches(card) || entry.names(card)) continue;
        std::vector<std::string_view> known =
            tuning_keys(settings_for(entries, card, entry.algorithm).controls);
        known.insert(known.end(), withheld.begin(), withheld.end());
        for (const std::string_view key : tuning_keys(entry.settings.controls)) {
            if (std::ranges::count(known, key) == 0) withheld.push_back(key);
        }
    }
    if (withheld.empty()) return "";
    return formatted(
        "card {} ({}) does not get {}: on a rig with signs of NVIDIA cards, that takes a [[gpu]] "
        "entry that names it, such as match = \"{}\"",
        card.index, card.name, platform::joined(withheld), card.pci);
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
            warnings.push_back(formatted("{}: {}matches no card in use; see 'adit devices'",
                                         entry.settings.places.at("match"),
                                         entry.place_in_list ? "'" + entry.match + "' " : ""));
        }
    }
    for (const CardIdentity& card : cards) {
        if (std::string warning = withheld_warning(entries, card); !warning.empty())
            warnings.push_back(std::move(warning));
    }
    return warnings;
}

}  // namespace adit::config
