#include "rig/card_table.hpp"

#include <algorithm>

#include "platform/log.hpp"
#include "platform/text.hpp"

namespace adit::rig {
namespace {

/// Without the vendor's words, which are the same on every row.
std::string_view model_name(std::string_view name) {
    for (const std::string_view words : {"NVIDIA ", "GeForce ", "AMD ", "Intel(R) "}) {
        if (name.starts_with(words)) name.remove_prefix(words.size());
    }
    return name;
}

template <class Number>
std::string reading_text(const std::optional<Number>& value, const char* unit) {
    return value ? formatted("{:.0f}{}", static_cast<double>(*value), unit) : "-";
}

}  // namespace

std::vector<std::string> card_table(const Snapshot& snapshot) {
    std::vector<std::vector<std::string>> rows = {{"#", "card", "state", "rate", "accepted", "rejected",
                                                   "wrong", "temp", "fan", "power", "efficiency"}};
    constexpr size_t columns_without_readings = 7;
    size_t columns = columns_without_readings;
    for (const DeviceSnapshot& device : snapshot.devices) {
        const std::string per_joule = device.unit.substr(0, device.unit.find('/')) + "/J";
        rows.push_back(
            {std::to_string(device.index), std::string(model_name(device.name)), device.state,
             platform::rate_text(device.rate, device.unit), std::to_string(device.accepted),
             std::to_string(device.rejected), std::to_string(device.wrong),
             reading_text(device.temp_c, " C") +
                 (device.memory_temp_c ? ", memory " + reading_text(device.memory_temp_c, " C") : ""),
             device.fan_percent ? reading_text(device.fan_percent, "%")
                                : reading_text(device.fan_rpm, " rpm"),
             reading_text(device.watts, " W"),
             device.efficiency ? platform::rate_text(*device.efficiency, per_joule) : "-"});
        if (device.temp_c || device.watts) columns = rows.back().size();
    }
    std::vector<std::string> lines(rows.size());
    for (size_t column = 0; column < columns; ++column) {
        size_t width = 0;
        for (const auto& row : rows) width = std::max(width, row[column].size());
        const bool words = column == 1 || column == 2;
        for (size_t i = 0; i < rows.size(); ++i)
            lines[i] += words ? formatted("  {:<{}}", rows[i][column], width)
                              : formatted("  {:>{}}", rows[i][column], width);
    }
    return lines;
}

void log_card_table(const Snapshot& snapshot) {
    for (const std::string& line : card_table(snapshot)) log::info("{}", line);
}

}  // namespace adit::rig
