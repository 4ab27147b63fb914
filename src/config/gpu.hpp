// The `[[gpu]]` entries, and what they come to for one card.
#pragma once

#include <limits>
#include <map>
#include <span>

#include "algo/algorithm.hpp"
#include "hardware/controls.hpp"
#include "platform/sysfs.hpp"

namespace adit::config {

/// The stop temperature that "off" stands for.
inline constexpr double never_too_hot = std::numeric_limits<double>::infinity();

/// Beside NVIDIA's cards, those of other makers are numbered from here on.
inline constexpr size_t first_number_of_other_makers = 20;

struct GpuSettings {
    std::optional<std::vector<size_t>> pools;  ///< Places among the config's pools.
    std::optional<double> stop_temp_c;
    std::optional<double> resume_temp_c;
    std::optional<double> stop_memory_temp_c;
    hardware::Controls controls;
    std::map<std::string, std::string> places;  ///< By key, such as "adit.toml:12: gpu.fan_percent".
};

struct CardIdentity {
    size_t index = 0;
    std::string pci;
    std::string uuid;
    std::string name;
    platform::Vendor vendor = platform::Vendor::other;

    /// It is another maker's card on a rig with NVIDIA's, where the config may have been written for those.
    /// So it gets a power limit, clocks and offsets only from entries that name it.
    bool must_be_named = false;
};

/// A `[[gpu]]` whose `match` is a list gives one of these for each member.
struct GpuEntry {
    std::string match = "all";
    const algo::Algorithm* algorithm = nullptr;  ///< Null for all.
    GpuSettings settings;
    std::optional<size_t> place_in_list;

    bool matches(const CardIdentity& card) const;
    bool matches_model(const CardIdentity& card) const;

    /// Whether `match` is one that no NVIDIA card could have been meant by.
    bool names(const CardIdentity& card) const;

    /// Whether the card gets its power limit, clocks and offsets.
    bool may_tune(const CardIdentity& card) const { return card.must_be_named ? names(card) : matches(card); }

    /// Wherever in the file the two stand.
    bool operator==(const GpuEntry& other) const;
};

/// Whether `name`, in lower case, is that PCI address in the form of adit, lspci or nvidia-smi.
bool names_pci(const std::string& name, const std::string& pci);

/// Later entries override earlier ones, key by key.
GpuSettings settings_for(std::span<const GpuEntry> entries, const CardIdentity& card,
                         const algo::Algorithm* algorithm);

/// Says which keys the card does not get because no entry names it. Empty for none.
std::string withheld_warning(std::span<const GpuEntry> entries, const CardIdentity& card);

/// Of entries that match none of these cards or more than one model, and of what is withheld.
std::vector<std::string> match_warnings(std::span<const GpuEntry> entries,
                                        std::span<const CardIdentity> cards);

}  // namespace adit::config
