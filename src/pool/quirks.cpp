#include "pool/quirks.hpp"

#include <cmath>

#include "platform/text.hpp"
#include "pool/login_dialect.hpp"

namespace adit::pool::quirks {
namespace {

template <class Number, class... Base>
std::optional<Number> parsed(std::string_view digits, Base... base) {
    Number value{};
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, value, base...);
    return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

const Json& error_code(const Json& reply) {
    const Json& error = member(reply, "error");
    return error.is_array() ? element(error, 0) : member(error, "code");
}

}  // namespace

std::optional<pow::Bytes> bytes(const Json& value) {
    return converted(value, [](std::string_view hex) { return pow::from_hex(pow::without_0x(hex)); });
}

bool read_exactly(const Json& value, std::span<uint8_t> field) {
    const auto given = bytes(value);
    if (!given || given->size() != field.size()) return false;
    std::ranges::copy(*given, field.begin());
    return true;
}

std::optional<pow::Hash256> hash(const Json& value) {
    pow::Hash256 given{};
    return read_exactly(value, given) ? std::optional(given) : std::nullopt;
}

std::optional<pow::Bytes> big_endian_number(const Json& value, size_t size) {
    std::string digits(pow::without_0x(text(value)));
    if (digits.empty()) return std::nullopt;
    digits.erase(0, digits.find_first_not_of('0'));
    if (digits.size() > 2 * size) return std::nullopt;
    return pow::from_hex(std::string(2 * size - digits.size(), '0') + digits);
}

std::optional<pow::Target> target(const Json& value) {
    pow::Hash256 number{};
    if (const auto given = big_endian_number(value, number.size()))
        std::ranges::reverse_copy(*given, number.begin());
    return number != pow::Hash256{} ? std::optional(pow::Target(number)) : std::nullopt;
}

std::optional<uint64_t> whole_number(const Json& value) {
    if (value.is_number_unsigned()) return value.get<uint64_t>();
    const std::string given = text(value);
    const std::string_view digits = pow::without_0x(given);
    return parsed<uint64_t>(digits, digits.size() < given.size() ? 16 : 10);
}

std::optional<double> number(const Json& value) {
    const auto given = value.is_number() ? value.get<double>() : parsed<double>(text(value));
    return given && std::isfinite(*given) ? given : std::nullopt;
}

std::optional<bool> clean_flag(const Json& value) {
    const std::string word = value.is_string() ? text(value) : json_text(value);
    if (word == "true" || word == "1") return true;
    if (word == "false" || word == "0" || value.is_null()) return false;
    return std::nullopt;
}

bool is_yes(const Json& result) {
    return result == true || platform::lower_case(text(member(result, "status"))) == "ok" ||
           (result.size() == 1 && element(result, 0) == true);
}

bool has_error(const Json& reply) {
    const Json& error = member(reply, "error");
    return error.is_string() ? !text(error).empty() : !error.empty() && error != false && error != 0;
}

std::string reason(const Json& reply) {
    const Json& error = member(reply, "error");
    const Json& result = member(reply, "result");
    for (const Json* words : {&error, &element(error, 1), &member(error, "message"),
                              &member(reply, "reject-reason"), &result, &member(result, "status")}) {
        if (!text(*words).empty()) return text(*words);
    }
    if (error_code(reply).is_number()) return "error " + error_code(reply).dump();
    return has_error(reply) ? json_text(error) : "";
}

bool is_unknown_method(const Json& reply) {
    constexpr int json_rpc_code = -32601;
    constexpr std::array phrases = {"not found", "unknown", "unsupported", "not supported", "invalid method"};
    const std::string words = platform::lower_case(reason(reply));
    const auto says = [&](const char* phrase) { return words.find(phrase) != std::string::npos; };
    return error_code(reply) == json_rpc_code || (says("method") && std::ranges::any_of(phrases, says));
}

bool forbids_rate_reports(const Json& call) {
    return call.contains("algo") && call.contains("height");
}

Login split_login(const std::string& user) {
    const size_t dot = user.find('.');
    if (dot == std::string::npos || user.find_first_of("/@") != std::string::npos) return {user, ""};
    return {user.substr(0, dot), user.substr(dot + 1)};
}

char worker_separator(const Settings& settings) {
    const bool logs_in = settings.algorithm->dialects().front().name == LoginDialect::name;
    return logs_in && ("." + settings.endpoint.host).ends_with(".kryptex.network") ? '/' : '.';
}

bool is_shared_by_all_miners(const pow::Bytes& extranonce) {
    return extranonce == pow::Bytes{0x08, 0x0c};
}

std::string rate_digits(double rate) {
    const std::string digits = formatted("{:x}", static_cast<uint64_t>(std::llround(rate)));
    return (digits.size() % 2 == 0 ? "0x" : "0x0") + digits;
}

}  // namespace adit::pool::quirks
