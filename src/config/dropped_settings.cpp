#include "config/dropped_settings.hpp"

#include "config/gpu_sections.hpp"
#include "config/power_sections.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

/// Whether an entry that `reaches` a card gives it this key whenever the old entry did.
template <class Reaches>
bool is_still_given(const std::string& key, const GpuEntry& old, const std::vector<GpuEntry>& entries,
                    Reaches reaches) {
    return std::ranges::any_of(entries, [&](const GpuEntry& entry) {
        return entry.settings.places.contains(key) &&
               (entry.algorithm == nullptr || entry.algorithm == old.algorithm) && reaches(entry);
    });
}

/// The numbers of the cards that lose the key; or the entry's match, if it has no card that is known.
std::vector<std::string> cards_that_lose(const std::string& key, const GpuEntry& old,
                                         const std::vector<GpuEntry>& entries,
                                         std::span<const CardIdentity> cards) {
    std::vector<std::string> losers;
    bool has_cards = false;
    for (const CardIdentity& card : cards) {
        if (!old.matches(card)) continue;
        has_cards = true;
        if (!is_still_given(key, old, entries, [&](const GpuEntry& entry) { return entry.matches(card); }))
            losers.push_back(std::to_string(card.index));
    }
    const auto has_its_match = [&](const GpuEntry& entry) {
        const std::string match = platform::lower_case(entry.match);
        return match == "all" || match == platform::lower_case(old.match);
    };
    if (!has_cards && !is_still_given(key, old, entries, has_its_match)) losers.push_back(old.match);
    return losers;
}

std::string cards_text(const std::vector<std::string>& cards) {
    if (cards.size() == 1 && platform::lower_case(cards.front()) == "all") return "all cards";
    return (cards.size() == 1 ? "card " : "cards ") + platform::joined({cards.begin(), cards.end()});
}

/// A line for each set of cards that lose the same keys.
void add_dropped(const GpuSection& old, const std::vector<GpuEntry>& entries,
                 std::span<const CardIdentity> cards, std::vector<std::string>& lines) {
    const GpuEntry& first = old.entries.front();
    std::map<std::vector<std::string>, std::vector<std::string>> keys_by_cards;
    for (const auto& [key, place] : first.settings.places) {
        if (key == "match" || key == "algo") continue;
        std::vector<std::string> losers;
        for (const GpuEntry& member : old.entries) {
            for (std::string& card : cards_that_lose(key, member, entries, cards)) {
                if (std::ranges::count(losers, card) == 0) losers.push_back(std::move(card));
            }
        }
        if (!losers.empty()) keys_by_cards[losers].push_back(key + " = " + old.section.written(key));
    }
    for (const auto& [losers, keys] : keys_by_cards) {
        lines.push_back(
            formatted("{} for {}{}", platform::joined({keys.begin(), keys.end()}), cards_text(losers),
                      first.algorithm != nullptr ? formatted(" on {}", first.algorithm->name) : ""));
    }
}

std::optional<double> power_cap_of(const Section& file) {
    Config config;
    read_power_sections(file, config);
    return config.cap_w;
}

}  // namespace

std::vector<std::string> dropped_settings(const Section& before, const Section& after,
                                          std::span<const CardIdentity> cards) {
    std::vector<GpuEntry> entries;
    for (GpuSection& section : gpu_sections_of(after))
        std::ranges::move(section.entries, std::back_inserter(entries));

    std::vector<std::string> lines;
    for (const GpuSection& old : gpu_sections_of(before)) add_dropped(old, entries, cards, lines);
    if (const auto cap_w = power_cap_of(before); cap_w && !power_cap_of(after))
        lines.push_back(formatted("cap_w = {} for the rig", *cap_w));
    return lines;
}

}  // namespace adit::config
