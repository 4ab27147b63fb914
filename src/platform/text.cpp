#include "platform/text.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cctype>

#include "platform/format.hpp"

namespace adit::platform {

std::string with_plain_spaces(std::string_view text) {
    constexpr std::string_view no_break_space = "\u00a0";
    std::string plain(text);
    for (size_t at = 0; (at = plain.find(no_break_space, at)) != std::string::npos;)
        plain.replace(at, no_break_space.size(), " ");
    return plain;
}

std::string trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    std::string rest = with_plain_spaces(text);
    rest.erase(rest.find_last_not_of(spaces) + 1);
    return rest.erase(0, rest.find_first_not_of(spaces));
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::string joined(const std::vector<std::string_view>& items) {
    return fmt::to_string(fmt::join(items, ", "));
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = text.find(separator, start);
        parts.push_back(trimmed(text.substr(start, end - start)));
    }
    return parts;
}

std::string canonical_host(std::string_view host) {
    const bool bare_ipv6 = host.find(':') != std::string_view::npos && !host.starts_with('[');
    return bare_ipv6 ? "[" + lower_case(host) + "]" : lower_case(host);
}

std::string printable(std::string_view text, size_t limit) {
    std::string safe(text.substr(0, limit));
    for (char& byte : safe) {
        if (byte < ' ' || byte > '~') byte = '?';
    }
    return text.size() > limit ? safe + "..." : safe;
}

std::string rate_text(double rate, std::string_view unit) {
    std::string_view prefix;
    for (const std::string_view larger : {"k", "M", "G", "T"}) {
        if (rate < 999.95) break;
        rate /= 1000;
        prefix = larger;
    }
    return formatted("{:.4g} {}{}", rate, prefix, unit);
}

std::string local_time_text(std::time_t time) {
    std::tm parts{};
    localtime_r(&time, &parts);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %T", &parts)};
}

std::string duration_text(Duration duration) {
    if (duration < std::chrono::minutes(1)) return formatted("{:.3g} s", to_seconds(duration));
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(duration).count();
    if (seconds < 3600) return formatted("{} min {} s", seconds / 60, seconds % 60);
    if (seconds < 86400) return formatted("{} h {} min", seconds / 3600, seconds / 60 % 60);
    return formatted("{} d {} h", seconds / 86400, seconds / 3600 % 24);
}

}  // namespace adit::platform
