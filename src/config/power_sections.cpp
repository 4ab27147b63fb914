#include "config/power_sections.hpp"

#include <array>

#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

constexpr size_t max_schedule_entries = 100;
constexpr double most_cap_w = 100'000;
/// In any currency. Some tariffs pay for using power at times.
constexpr double most_price_per_kwh = 1e6;
constexpr std::array<std::string_view, 7> day_names = {"sunday",   "monday", "tuesday", "wednesday",
                                                       "thursday", "friday", "saturday"};

size_t parse_day(const std::string& word) {
    const std::string start = platform::lower_case(word);
    const auto* day =
        std::ranges::find_if(day_names, [&](std::string_view name) { return name.starts_with(start); });
    if (start.size() < 2 || day == day_names.end())
        throw std::invalid_argument(
            formatted("'{}' is no day; write days as in \"mon-fri, sun\"", platform::printable(word, 30)));
    return static_cast<size_t>(day - day_names.begin());
}

std::bitset<7> parse_days(const std::string& text) {
    std::bitset<7> days;
    for (const std::string& range : platform::split(text, ',')) {
        const size_t dash = range.find('-');
        const size_t first = parse_day(platform::trimmed(range.substr(0, dash)));
        const size_t last = parse_day(platform::trimmed(range.substr(dash + 1)));
        days.set(last);
        for (size_t day = first; day != last; day = (day + 1) % 7) days.set(day);
    }
    return days;
}

int parse_minute(const std::string& text) {
    const std::vector<std::string> parts = platform::split(text, ':');
    const auto is_number = [](const std::string& part) {
        return !part.empty() && part.size() <= 2 && part.find_first_not_of("0123456789") == std::string::npos;
    };
    const bool well_formed = std::ranges::all_of(parts, is_number) &&
                             (parts.size() == 2 || (parts.size() == 3 && parts[2] == "00")) &&
                             parts[1].size() == 2 && parts[1] < "60";
    const int minute = well_formed ? 60 * std::stoi(parts[0]) + std::stoi(parts[1]) : -1;
    if (minute < 0 || minute > minutes_in_day)
        throw std::invalid_argument("must be a time from 00:00 to 24:00, such as \"17:30\"");
    return minute;
}

std::optional<double> read_price(const Section& section) {
    return section.number("price_per_kwh", -most_price_per_kwh, most_price_per_kwh);
}

ScheduleEntry read_schedule_entry(const Section& section) {
    const ScheduleEntry entry{.days = section.parsed("days", parse_days).value_or(std::bitset<7>().set()),
                              .from_minute = section.parsed("from", parse_minute).value_or(0),
                              .to_minute = section.parsed("to", parse_minute).value_or(minutes_in_day),
                              .pauses = section.boolean("pause").value_or(false),
                              .cap_w = section.number("cap_w", 1, most_cap_w),
                              .price_per_kwh = read_price(section)};
    if (section.has("from") != section.has("to"))
        section.fail(section.has("to") ? "from" : "to",
                     "is missing; give both times, or neither for whole days");
    if (entry.from_minute == minutes_in_day)
        section.fail("from", "must be before 24:00; a day starts at 00:00");
    if (entry.from_minute == entry.to_minute)
        section.fail("to", "is the same as from; leave both out for whole days");
    if (entry.pauses && entry.cap_w) section.fail("cap_w", "cannot stand with pause = true");
    if (!entry.pauses && !entry.cap_w && !entry.price_per_kwh)
        section.fail("pause", "the entry does nothing; give it pause = true, a cap_w or a price_per_kwh");
    return entry;
}

}  // namespace

void read_power_sections(const Section& file, Config& config) {
    const Section power = file.section("power", {"cap_w", "price_per_kwh"});
    config.cap_w = power.number("cap_w", 1, most_cap_w);
    config.price_per_kwh = read_price(power);
    const std::vector<Section> sections =
        file.sections("schedule", {"days", "from", "to", "pause", "cap_w", "price_per_kwh"});
    if (sections.size() > max_schedule_entries)
        file.fail("schedule", formatted("there may be {} entries at most", max_schedule_entries));
    std::ranges::transform(sections, std::back_inserter(config.schedule), read_schedule_entry);
}

std::string days_text(std::bitset<7> days) {
    std::vector<std::string_view> names;
    for (const size_t day : {1, 2, 3, 4, 5, 6, 0}) {
        if (days[day]) names.push_back(day_names[day].substr(0, 3));
    }
    return platform::joined(names);
}

std::string minute_text(int minute) {
    return formatted("{:02}:{:02}", minute / 60, minute % 60);
}

}  // namespace adit::config
