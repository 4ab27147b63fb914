#pragma once

#include <charconv>
#include <ctime>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "platform/format.hpp"
#include "platform/time.hpp"

namespace adit::platform {

/// Text that is copied from a web page comes with no-break spaces.
std::string with_plain_spaces(std::string_view text);

/// With plain spaces, and none at either end.
std::string trimmed(std::string_view text);

std::string lower_case(std::string_view text);

/// Only those of ASCII, in lower case: for names that people spell in many ways.
std::string letters_and_digits(std::string_view text);

/// With commas.
std::string joined(const std::vector<std::string_view>& items);

/// The parts, each trimmed.
std::vector<std::string> split(std::string_view text, char separator);

/// Always decimal, so that 010 is ten. Throws std::invalid_argument.
template <class Number>
Number parse_number(std::string_view text, Number least, Number most) {
    const std::string digits = trimmed(text);
    const char* end = digits.data() + digits.size();
    Number value{};
    const auto [stop, error] = std::from_chars(digits.data(), end, value);
    if (error != std::errc{} || stop != end || !(value >= least && value <= most))
        throw std::invalid_argument(formatted("must be a number from {} to {}", least, most));
    return value;
}

/// In lower case, and in brackets if it is an IPv6 address.
std::string canonical_host(std::string_view host);

/// With U+FFFD for each byte that is not UTF-8.
std::string valid_utf8(std::string_view text);

/// Valid UTF-8, with '?' for what could steer a terminal, forge a log line or hide. Text past the limit in
/// bytes is cut and ends in "...".
std::string printable(std::string_view text, size_t limit);

/// Such as "281.4 MH/s".
std::string rate_text(double rate, std::string_view unit);

/// Such as "2026-03-01 14:05:09".
std::string local_time_text(std::time_t time);

/// Such as "0.5 s", "12 min 5 s" or "3 d 4 h".
std::string duration_text(Duration duration);

}  // namespace adit::platform
