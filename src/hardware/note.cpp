#include "hardware/note.hpp"

#include <unistd.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

#include "hardware/messages.hpp"
#include "platform/files.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::hardware {
namespace {

constexpr std::string_view note_prefix = "controls-";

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
    : file_(state_dir, formatted("{}{}.json", note_prefix, pci)) {}

std::vector<std::string> Note::cards_in(const std::string& state_dir) {
    std::vector<std::string> cards;
    if (!std::filesystem::exists(state_dir)) return cards;
    for (const auto& entry : std::filesystem::directory_iterator(state_dir)) {
        const std::string stem = entry.path().stem();
        if (entry.path().extension() != ".json" || !stem.starts_with(note_prefix)) continue;
        if (std::string pci = stem.substr(note_prefix.size()); is_pci_address(pci))
            cards.push_back(std::move(pci));
    }
    return cards;
}

Settings Note::inherit() {
    if (!settings_.empty()) return {};
    belongs_to_another_ = false;
    Settings left;
    std::string author = "unknown";
    const auto found = file_.read([&](const nlohmann::json& note) {
        const int pid = note.at("pid");
        const std::string started = note.at("started");
        author = formatted("{} {}", pid, started);
        for (const auto& key : note.at("set")) left.insert(setting_with_key(key));
        // A reboot has undone everything, and what is set now is somebody else's.
        if (note.at("boot") != platform::boot_id()) left.clear();
        belongs_to_another_ = !left.empty() && !started.empty() && started == start_time_of(pid);
        if (belongs_to_another_ && pid == getpid()) {
            belongs_to_another_ = false;
            left.clear();
        }
    });
    if (found == StoredJson::Found::nothing || belongs_to_another_) return {};
    if (std::exchange(last_author_, author) == author) return {};
    // Of all that a damaged note may have held, only fans can do harm by staying as they are.
    settings_ = found == StoredJson::Found::damage ? Settings{Setting::fans} : left;
    up_to_date_ = false;
    return settings_;
}

void Note::write(const Settings& settings) {
    if (belongs_to_another_ || (settings == settings_ && up_to_date_)) return;
    if (settings.empty()) {
        file_.remove();
    } else {
        std::vector<std::string> keys;
        for (const Setting setting : settings) keys.emplace_back(key_of(setting));
        const int pid = getpid();
        if (!file_.write({{"boot", platform::boot_id()},
                          {"pid", pid},
                          {"started", start_time_of(pid)},
                          {"set", keys}})) {
            up_to_date_ = false;
            return;
        }
    }
    settings_ = settings;
    up_to_date_ = true;
}

}  // namespace adit::hardware
