#include "platform/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "platform/format.hpp"
#include "platform/json.hpp"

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

std::string letters_and_digits(std::string_view text) {
    std::string kept = lower_case(text);
    std::erase_if(kept, [](unsigned char letter) { return std::isalnum(letter) == 0; });
    return kept;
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

std::string valid_utf8(std::string_view text) {
    if (std::ranges::none_of(text, [](unsigned char byte) { return byte > 127; })) return std::string(text);
    return nlohmann::json::parse(json_line(text));
}

std::string printable(std::string_view text, size_t limit) {
    // In UTF-8, bytes sort as their characters do. Past the two sets of controls come the zero-width space,
    // the marks of direction, the line and paragraph separators, and the byte-order mark.
    constexpr std::pair<std::string_view, std::string_view> unprintable[] = {
        {"", "\x1f"},
        {"\x7f", "\xc2\x9f"},
        {"\u200b", "\u200b"},
        {"\xe2\x80\x8e", "\xe2\x80\x8f"},
        {"\u2028", "\xe2\x80\xae\xe2\x80\xac"},
        {"\u2060", "\u206f"},
        {"\ufeff", "\ufeff"}};
    const auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };

    // A few bytes more, so that the cut is made between whole characters.
    const std::string valid = valid_utf8(text.substr(0, limit + 4));
    std::string safe;
    for (auto start = valid.begin(), end = start; start != valid.end(); start = end) {
        end = std::find_if_not(start + 1, valid.end(), continues);
        if (static_cast<size_t>(end - valid.begin()) > limit) return safe + "...";
        const std::string_view letter(start, end);
        const auto holds_it = [letter](const auto& range) {
            return letter >= range.first && letter <= range.second;
        };
        safe += std::ranges::any_of(unprintable, holds_it) ? "?" : letter;
    }
    return safe;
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
