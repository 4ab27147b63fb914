#include "config/gpu_sections.hpp"

#include "config/pools.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

constexpr size_t max_gpu_entries = 256;

std::vector<size_t> find_pools(const Section& section, const std::vector<std::string>& names,
                               const std::vector<pool::Settings>& pools) {
    if (names.empty()) section.fail("pools", "is empty; name a pool, or leave the key out for all of them");
    std::vector<std::string_view> known;
    known.reserve(pools.size());
    for (const pool::Settings& pool : pools) known.emplace_back(pool.name);

    std::vector<size_t> places;
    for (const std::string& name : names) {
        auto found = std::ranges::find(known, name);
        if (found == known.end())
            found = std::ranges::find(known, platform::lower_case(name), platform::lower_case);
        if (found == known.end()) {
            section.fail("pools", formatted("no pool is named '{}'; the names are {}",
                                            platform::printable(name, 60), platform::joined(known)));
        }
        const auto place = static_cast<size_t>(found - known.begin());
        if (std::ranges::count(places, place) > 0)
            section.fail("pools", formatted("names '{}' twice", *found));
        places.push_back(place);
    }
    return places;
}

hardware::Controls read_controls(const Section& section) {
    const auto whole = [&](const char* key, int least, int most) {
        return std::optional<int>(section.whole_number(key, least, most));
    };
    if (section.has("fan_percent") && section.has("target_temp_c"))
        section.fail("target_temp_c", "steers the fans, so it cannot stand with fan_percent");
    const hardware::Controls controls{.power_limit_w = section.number("power_limit_w", 1, 2000),
                                      .core_clock_mhz = whole("core_clock_mhz", 1, 10000),
                                      .core_offset_mhz = whole("core_offset_mhz", -10000, 10000),
                                      .memory_offset_mhz = whole("memory_offset_mhz", -10000, 10000),
                                      .fan_percent = whole("fan_percent", 0, 100),
                                      .target_temp_c = section.number("target_temp_c", 0, 120),
                                      .memory_clock_mhz = whole("memory_clock_mhz", 1, 30000),
                                      .fan_min_percent = whole("fan_min_percent", 0, 100),
                                      .fan_max_percent = whole("fan_max_percent", 1, 100)};
    const int least = controls.fan_min_percent.value_or(0);
    const int most = controls.fan_max_percent.value_or(100);
    if (least > most) section.fail("fan_min_percent", "must not be above fan_max_percent");
    if (controls.fan_percent.value_or(least) < least)
        section.fail("fan_percent", "must not be below fan_min_percent");
    if (controls.fan_percent > most) section.fail("fan_percent", "must not be above fan_max_percent");
    return controls;
}

std::optional<double> read_stop_temp(const Section& section, const char* key) {
    if (!section.has(key) || section.is_number(key)) return section.number(key, 0, 120);
    if (!section.is_text(key) || platform::lower_case(*section.text(key)) != "off")
        section.fail(key, "must be a number, without quotes, or \"off\"");
    return never_too_hot;
}

const Section::Keys& gpu_keys() {
    static const Section::Keys keys = {"match",
                                       "pools",
                                       "algo",
                                       "stop_temp_c",
                                       "resume_temp_c",
                                       "target_temp_c",
                                       "power_limit_w",
                                       "core_clock_mhz",
                                       "core_offset_mhz",
                                       "memory_offset_mhz",
                                       "fan_percent",
                                       "memory_clock_mhz",
                                       "stop_memory_temp_c",
                                       "fan_min_percent",
                                       "fan_max_percent"};
    return keys;
}

/// But for its match and its pools.
GpuEntry read_entry(const Section& section) {
    GpuEntry entry{.algorithm = section.parsed("algo", parse_algorithm).value_or(nullptr),
                   .settings = {.stop_temp_c = read_stop_temp(section, "stop_temp_c"),
                                .resume_temp_c = section.number("resume_temp_c", 0, 120),
                                .stop_memory_temp_c = read_stop_temp(section, "stop_memory_temp_c"),
                                .controls = read_controls(section)}};
    if (entry.settings.stop_temp_c && entry.settings.resume_temp_c >= entry.settings.stop_temp_c)
        section.fail("resume_temp_c", "must be below stop_temp_c");
    if (entry.algorithm != nullptr && section.has("pools"))
        section.fail("pools", "cannot stand with algo, as the pool decides the algorithm; use two entries");
    for (const std::string_view key : gpu_keys()) {
        if (section.has(key)) entry.settings.places[std::string(key)] = section.place(key);
    }
    return entry;
}

std::vector<std::string> read_matches(const Section& section) {
    std::vector<std::string> matches = section.is_list("match")
                                           ? *section.list("match")
                                           : std::vector{section.name("match").value_or("all")};
    if (matches.empty() || std::ranges::count(matches, "") > 0)
        section.fail("match",
                     formatted("{}; give all, a card's number, PCI address or UUID, or part of its name",
                               matches.size() > 1 ? "has an empty member" : "is empty"));
    for (const std::string& match : matches) {
        if (std::ranges::any_of(match, [](unsigned char byte) { return byte < ' '; }))
            section.fail("match", "holds a control character");
    }
    return matches;
}

/// The `algo` of a pool and that of an entry are the same word, so they mean the same even where the pool's
/// coin has conventions of its own. An entry that names those is meant for them instead.
void follow_renamed_algorithm(const RenamedAlgorithm& algorithm, std::vector<GpuEntry>& entries) {
    if (std::ranges::count(entries, algorithm.mined, &GpuEntry::algorithm) > 0) return;
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
        if (entry->algorithm != algorithm.named) continue;
        GpuEntry twin = *entry;
        twin.algorithm = algorithm.mined;
        entry = entries.insert(std::next(entry), std::move(twin));
    }
}

}  // namespace

std::vector<GpuSection> gpu_sections_of(const Section& file) {
    std::vector<GpuSection> sections;
    size_t count = 0;
    for (const Section& section : file.sections("gpu", gpu_keys())) {
        const std::vector<std::string> matches = read_matches(section);
        count += matches.size();
        if (count > max_gpu_entries)
            file.fail("gpu",
                      formatted("there may be {} entries at most, and each member of a match counts as one",
                                max_gpu_entries));
        std::vector<GpuEntry> entries(matches.size(), read_entry(section));
        for (size_t i = 0; i < matches.size(); ++i) {
            entries[i].match = matches[i];
            if (section.is_list("match")) entries[i].place_in_list = i;
        }
        sections.push_back({section, std::move(entries)});
    }
    return sections;
}

void read_gpu_sections(const Section& file, const Flags& flags, Config& config) {
    for (auto& [section, entries] : gpu_sections_of(file)) {
        const auto names = section.list("pools");
        if (names && !flags.urls.empty())
            config.warnings.push_back(section.place("pools") + ": has no effect, as -o replaces the pools");
        for (GpuEntry& entry : entries) {
            if (names && flags.urls.empty()) entry.settings.pools = find_pools(section, *names, config.pools);
            config.gpus.push_back(std::move(entry));
        }
    }
    for (const RenamedAlgorithm& algorithm : config.renamed_algorithms)
        follow_renamed_algorithm(algorithm, config.gpus);
    Flags with_devices = flags;
    if (flags.devices.empty()) with_devices.devices = config.devices;
    std::ranges::move(gpu_entries_of(with_devices, "--", config.warnings), std::back_inserter(config.gpus));
}

std::vector<GpuEntry> gpu_entries_of(const Flags& flags, const std::string& prefix,
                                     std::vector<std::string>& warnings) {
    std::vector<GpuEntry> entries;
    if (flags.stop_temp_c && flags.resume_temp_c >= flags.stop_temp_c)
        throw Error(prefix + "resume-temp: must be below max-temp");
    if (flags.stop_temp_c || flags.resume_temp_c)
        entries.push_back(
            {.settings = {.stop_temp_c = flags.stop_temp_c, .resume_temp_c = flags.resume_temp_c}});

    const std::string place = prefix + "plimit";
    for (size_t i = 0; i < flags.power_limits_w.size(); ++i) {
        if (!flags.devices.empty() && i == flags.devices.size()) {
            warnings.push_back(place + ": has more values than there are devices");
            break;
        }
        if (!flags.power_limits_w[i]) continue;
        entries.push_back(
            {.match = flags.devices.empty() ? std::to_string(i) : platform::trimmed(flags.devices[i]),
             .settings = {.controls = {.power_limit_w = flags.power_limits_w[i]},
                          .places = {{"match", place}, {"power_limit_w", place}}}});
    }
    return entries;
}

}  // namespace adit::config
