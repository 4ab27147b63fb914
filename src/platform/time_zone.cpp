#include "platform/time_zone.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <filesystem>

#include "platform/files.hpp"
#include "platform/text.hpp"

namespace adit::platform {

/// The C library would take an unknown name for UTC, without a word.
std::string find_time_zone(const std::string& name) {
    const std::filesystem::path database = "/usr/share/zoneinfo";
    const std::invalid_argument unknown("is no zone in " + database.string() +
                                        "; give one such as Europe/Berlin, and see that tzdata is installed");
    std::filesystem::path found;
    std::error_code ignored;
    for (const std::string& part : split(lower_case(name), '/')) {
        const auto entry = std::find_if(
            std::filesystem::directory_iterator(database / found, ignored), {},
            [&](const auto& file) { return lower_case(file.path().filename().string()) == part; });
        if (entry == std::filesystem::directory_iterator()) throw std::invalid_argument(unknown);
        found /= entry->path().filename();
    }
    if (!is_regular_file(database / found, ignored) || read_file(database / found, 4) != "TZif")
        throw std::invalid_argument(unknown);
    return found;
}

void use_time_zone(const std::string& name) {
    // TZ is never unset: to add a variable moves the environment under other threads, and to replace one does
    // not.
    static const std::string own = std::getenv("TZ") != nullptr ? std::getenv("TZ") : ":/etc/localtime";
    setenv("TZ", (name.empty() ? own : ":" + name).c_str(), 1);
    tzset();
}

}  // namespace adit::platform
