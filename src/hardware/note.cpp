#include "hardware/note.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

#include "hardware/messages.hpp"
#include "platform/files.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::hardware {
namespace {

/// The memory's lock has a file of its own, since 0.1.0 would take a note that lists it for damaged.
constexpr std::array<std::string_view, 2> note_prefixes{"controls-", "memory-clock-"};

std::string kernel_text(const std::string& path) {
    try {
        return platform::trimmed(platform::read_file(path, 1024));
    } catch (const std::system_error&) {
        return "";
    }
}

/// It tells a process from a later one with its id. Empty once the process has died. A lock would not do:
/// a dead process keeps its locks while one of its threads is stuck in the driver.
std::string start_time_of(int pid) {
    constexpr int fields_from_state = 19;
    const std::string stat = kernel_text(formatted("/proc/{}/stat", pid));
    std::istringstream fields(stat.substr(stat.rfind(')') + 1));
    std::string field;
    if (!(fields >> field) || field == "Z") return "";
    for (int i = 0; i < fields_from_state; ++i) fields >> field;
    return field;
}

Setting setting_with_key(const std::string& key) {
    const auto* found = std::ranges::find(all_settings, key, key_of);
    if (found == all_settings.end()) throw std::invalid_argument("an unknown setting");
    return *found;
}

}  // namespace

Note::Note(const std::string& state_dir, const std::string& pci)
    : pages_{{{.file = {state_dir, formatted("{}{}.json", note_prefixes[0], pci)},
               .covers = {Setting::fans, Setting::power_limit, Setting::core_clock, Setting::core_offset,
                          Setting::memory_offset}},
              {.file = {state_dir, formatted("{}{}.json", note_prefixes[1], pci)},
               .covers = {Setting::memory_clock}}}} {}

std::set<std::string> Note::cards_in(const std::string& state_dir) {
    std::set<std::string> cards;
    if (!std::filesystem::exists(state_dir)) return cards;
    for (const auto& entry : std::filesystem::directory_iterator(state_dir)) {
        std::filesystem::path path = entry.path();
        if (path.extension() == platform::StoredFile::side_suffix) path.replace_extension();
        const std::string stem = path.stem();
        for (const std::string_view prefix : note_prefixes) {
            if (path.extension() == ".json" && stem.starts_with(prefix) &&
                is_pci_address(stem.substr(prefix.size())))
                cards.insert(stem.substr(prefix.size()));
        }
    }
    return cards;
}

Settings Note::inherit() {
    Settings left;
    for (Page& page : pages_) left.merge(page.inherit());
    return left;
}

bool Note::belongs_to_another() const {
    return std::ranges::any_of(pages_, &Page::belongs_to_another);
}

void Note::write(const Settings& settings) {
    if (belongs_to_another()) return;
    for (Page& page : pages_) {
        Settings part;
        std::ranges::set_intersection(settings, page.covers, std::inserter(part, part.end()));
        page.write(part);
    }
}

Settings Note::settings() const {
    Settings all;
    for (const Page& page : pages_) all.insert(page.settings.begin(), page.settings.end());
    return all;
}

std::vector<std::string> Note::problems() const {
    std::vector<std::string> all;
    for (const Page& page : pages_) std::ranges::move(page.file.problems(), std::back_inserter(all));
    return all;
}

Settings Note::Page::inherit() {
    if (!settings.empty()) return {};
    belongs_to_another = false;

    std::optional<Settings> left;
    const bool is_unknown = file.read([&](const nlohmann::json& note) {
        const int pid = note.at("pid");
        const std::string started = note.at("started");
        Settings noted;
        for (const auto& key : note.at("set")) noted.insert(setting_with_key(key));

        // A reboot has undone everything, and what is set now is somebody else's.
        if (note.at("boot") != platform::boot_id()) noted.clear();
        const bool author_runs = !noted.empty() && !started.empty() && started == start_time_of(pid);
        belongs_to_another = author_runs && pid != getpid();
        if (belongs_to_another) return;

        const std::string author = formatted("{} {}", pid, started);
        if (std::exchange(last_author, author) != author) left = author_runs ? Settings{} : noted;
    });
    if (belongs_to_another || (!left && !is_unknown)) return {};

    settings = left.value_or(Settings{});
    // Of all that an unreadable note may hold, only fans can do harm by staying as they are.
    if (is_unknown && covers.contains(Setting::fans)) settings.insert(Setting::fans);
    up_to_date = false;
    return settings;
}

void Note::Page::write(const Settings& wanted) {
    if (wanted == settings && up_to_date) return;
    if (wanted.empty()) {
        file.remove();
    } else {
        std::vector<std::string> keys;
        for (const Setting setting : wanted) keys.emplace_back(key_of(setting));
        const int pid = getpid();
        up_to_date = false;
        if (!file.write({{"boot", platform::boot_id()},
                         {"pid", pid},
                         {"started", start_time_of(pid)},
                         {"set", keys}}))
            return;
    }
    settings = wanted;
    up_to_date = true;
}

}  // namespace adit::hardware
