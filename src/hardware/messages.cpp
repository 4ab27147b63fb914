#include "hardware/messages.hpp"

#include <climits>
#include <nlohmann/json.hpp>

#include "platform/format.hpp"
#include "platform/version.hpp"

namespace adit::hardware {
namespace {

/// Raise it with any change to a message.
constexpr int message_format = 7;

constexpr std::array request_types{"controls", "reset", "reboot"};
constexpr std::array report_types{"survey", "event", "ended"};

/// Calls `visit` with the name of each member and the member. It serves both for writing and for reading.
template <class Type, class Visitor>
void for_each_member([[maybe_unused]] Type& object, [[maybe_unused]] Visitor visit) {
    using Plain = std::remove_const_t<Type>;
#define ADIT_MEMBER(name) visit(#name, object.name)
    if constexpr (std::is_same_v<Plain, Controls> || std::is_same_v<Plain, Ranges>) {
        ADIT_MEMBER(power_limit_w), ADIT_MEMBER(core_clock_mhz), ADIT_MEMBER(core_offset_mhz);
        ADIT_MEMBER(memory_clock_mhz), ADIT_MEMBER(memory_offset_mhz), ADIT_MEMBER(fan_percent);
        if constexpr (std::is_same_v<Plain, Controls>) {
            ADIT_MEMBER(target_temp_c), ADIT_MEMBER(stop_temp_c), ADIT_MEMBER(stop_memory_temp_c);
            ADIT_MEMBER(fan_min_percent), ADIT_MEMBER(fan_max_percent);
        } else {
            ADIT_MEMBER(default_power_limit_w), ADIT_MEMBER(slowdown_temp_c);
            ADIT_MEMBER(memory_slowdown_temp_c), ADIT_MEMBER(lacking);
        }
    } else if constexpr (std::is_same_v<Plain, Range>) {
        ADIT_MEMBER(least), ADIT_MEMBER(most);
    } else if constexpr (std::is_same_v<Plain, Reading>) {
        ADIT_MEMBER(pci), ADIT_MEMBER(uuid), ADIT_MEMBER(name), ADIT_MEMBER(health), ADIT_MEMBER(temp_c);
        ADIT_MEMBER(watts), ADIT_MEMBER(core_clock_mhz), ADIT_MEMBER(memory_clock_mhz);
        ADIT_MEMBER(fan_percent), ADIT_MEMBER(power_limit_w), ADIT_MEMBER(slowed), ADIT_MEMBER(ranges);
        ADIT_MEMBER(in_force), ADIT_MEMBER(memory_temp_c), ADIT_MEMBER(reboot_advised), ADIT_MEMBER(driver);
        ADIT_MEMBER(fan_rpm), ADIT_MEMBER(hotspot_margin_c);
    } else if constexpr (std::is_same_v<Plain, Refusal>) {
        ADIT_MEMBER(key), ADIT_MEMBER(problem);
    } else if constexpr (std::is_same_v<Plain, SetControls>) {
        ADIT_MEMBER(pci), ADIT_MEMBER(controls);
    } else if constexpr (std::is_same_v<Plain, Reset>) {
        ADIT_MEMBER(pci);
    } else if constexpr (std::is_same_v<Plain, Trouble>) {
        ADIT_MEMBER(pci), ADIT_MEMBER(text);
    } else if constexpr (std::is_same_v<Plain, Survey>) {
        ADIT_MEMBER(readings), ADIT_MEMBER(troubles);
    } else if constexpr (std::is_same_v<Plain, CardEvent>) {
        ADIT_MEMBER(pci), ADIT_MEMBER(event);
    } else if constexpr (std::is_same_v<Plain, DriverEvent>) {
        ADIT_MEMBER(text), ADIT_MEMBER(severity);
    } else if constexpr (std::is_same_v<Plain, Ended>) {
        ADIT_MEMBER(reboot), ADIT_MEMBER(failure);
    } else {
        static_assert(std::is_same_v<Plain, Reboot>);
    }
#undef ADIT_MEMBER
}

constexpr std::array<const char*, 3> names_of(Reading::Health /*type*/) {
    return {"healthy", "needs_reset", "lost"};
}

constexpr std::array<const char*, 5> names_of(DriverEvent::Severity /*type*/) {
    return {"info", "warning", "needs_restart", "needs_reset", "needs_reboot"};
}

template <class Type>
concept Scalar = std::is_arithmetic_v<Type> || std::is_same_v<Type, std::string>;

template <class Type>
concept Optional = std::is_same_v<Type, std::optional<typename Type::value_type>>;

template <class Type>
nlohmann::json as_json(const Type& value) {
    if constexpr (Scalar<Type>) {
        return value;
    } else if constexpr (std::is_enum_v<Type>) {
        return names_of(value)[static_cast<size_t>(value)];
    } else if constexpr (Optional<Type>) {
        return value ? as_json(*value) : nlohmann::json();
    } else if constexpr (std::ranges::range<Type>) {
        auto list = nlohmann::json::array();
        for (const auto& item : value) list.push_back(as_json(item));
        return list;
    } else {
        auto object = nlohmann::json::object();
        for_each_member(value, [&](const char* name, const auto& member) {
            if (auto json = as_json(member); !json.is_null()) object[name] = std::move(json);
        });
        return object;
    }
}

void expect_in_message(bool condition) {
    if (!condition) throw std::invalid_argument("a broken message");
}

template <size_t size>
size_t index_of_name(const std::array<const char*, size>& names, const nlohmann::json& name) {
    const auto found = std::ranges::find(names, name.get<std::string>());
    expect_in_message(found != names.end());
    return static_cast<size_t>(found - names.begin());
}

template <class Type>
void fill_from(const nlohmann::json& json, Type& value) {
    if constexpr (Scalar<Type>) {
        // The library would cut any number down to an int.
        if constexpr (std::is_same_v<Type, int>)
            expect_in_message(json.is_number_integer() && std::abs(json.get<double>()) <= INT_MAX);
        json.get_to(value);
    } else if constexpr (std::is_enum_v<Type>) {
        value = static_cast<Type>(index_of_name(names_of(value), json));
    } else if constexpr (Optional<Type>) {
        if (!json.is_null()) fill_from(json, value.emplace(typename Type::value_type{}));
    } else if constexpr (std::ranges::range<Type>) {
        expect_in_message(json.is_array());
        for (const auto& item : json) fill_from(item, value.emplace_back());
    } else {
        expect_in_message(json.is_object());
        const nlohmann::json absent;
        for_each_member(value, [&](const char* name, auto& member) {
            fill_from(json.contains(name) ? json.at(name) : absent, member);
        });
    }
}

template <class Variant>
std::string message_line(const Variant& message, const std::array<const char*, 3>& types) {
    nlohmann::json json = std::visit([](const auto& content) { return as_json(content); }, message);
    json["type"] = types[message.index()];
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class... Contents>
std::variant<Contents...> parse_message(std::string_view line, const std::array<const char*, 3>& types) {
    try {
        const auto json = nlohmann::json::parse(line);
        const std::array<std::variant<Contents...>, sizeof...(Contents)> blanks{Contents{}...};
        auto message = blanks.at(index_of_name(types, json.at("type")));
        std::visit([&](auto& content) { fill_from(json, content); }, message);
        return message;
    } catch (const nlohmann::json::exception&) {
        throw std::invalid_argument("a broken message");
    }
}

}  // namespace

std::string greeting() {
    return formatted("adit {} with messages of format {}", version, message_format);
}

bool is_pci_address(std::string_view text) {
    // Virtual machines have domains of more than four digits.
    constexpr std::string_view longest = "xxxxxxxx:xx:xx.x";
    if (text.size() < longest.size() - 4 || text.size() > longest.size()) return false;
    return std::ranges::equal(text, longest.substr(longest.size() - text.size()), [](char letter, char form) {
        return form == 'x' ? (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'f')
                           : letter == form;
    });
}

std::string encode(const Request& request) {
    return message_line(request, request_types);
}

std::string encode(const Report& report) {
    return message_line(report, report_types);
}

Request decode_request(std::string_view line) {
    return parse_message<SetControls, Reset, Reboot>(line, request_types);
}

Report decode_report(std::string_view line) {
    return parse_message<Survey, CardEvent, Ended>(line, report_types);
}

}  // namespace adit::hardware
