#include "api/request.hpp"

#include <charconv>
#include <utility>

#include "platform/format.hpp"
#include "platform/json.hpp"

namespace adit::api {
namespace {

using Command = Request::Command;

constexpr std::array<std::string_view, 8> command_names = {"status", "incidents", "pause", "resume",
                                                           "reload", "tune",      "check", "trial"};
constexpr double longest_trial_s = 1e9;

std::string_view take_word(std::string_view& line) {
    const std::string_view word = line.substr(0, line.find(' '));
    line.remove_prefix(std::min(line.size(), word.size() + 1));
    return word;
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Answer, text, warnings, error, bad_config)

/// The config goes as hex, so that the miner judges the very bytes of the file.
std::string request_line(const Request& request) {
    std::string line(command_names.at(static_cast<size_t>(request.command)));
    for (const std::string& device : request.devices) line += " " + device;
    if (request.command == Command::tune) line += " " + request.order;
    if (request.command == Command::trial) line += formatted(" {}", request.seconds);
    if (request.command >= Command::check)
        line += " " + pow::to_hex(pow::Bytes(request.config_text.begin(), request.config_text.end()));
    return line;
}

std::optional<Request> parse_request(std::string_view line) {
    const auto* name = std::ranges::find(command_names, take_word(line));
    if (name == command_names.end()) return std::nullopt;
    Request request{.command = static_cast<Command>(name - command_names.begin())};
    if (request.command == Command::tune) request.order = std::exchange(line, {});
    while ((request.command == Command::pause || request.command == Command::resume) && !line.empty())
        request.devices.emplace_back(take_word(line));
    if (request.command < Command::check) return line.empty() ? std::optional(request) : std::nullopt;
    if (request.command == Command::trial) {
        const std::string_view word = take_word(line);
        const bool whole = std::from_chars(word.begin(), word.end(), request.seconds).ptr == word.end();
        if (!whole || !(request.seconds >= 1 && request.seconds <= longest_trial_s)) return std::nullopt;
    }
    const std::optional<pow::Bytes> text = pow::from_hex(line);
    if (!text) return std::nullopt;
    request.config_text.assign(text->begin(), text->end());
    return request;
}

std::string answer_line(const Answer& answer) {
    return platform::json_line(answer);
}

Answer successful_answer(std::string_view line) {
    Answer answer;
    try {
        answer = nlohmann::json::parse(line).get<Answer>();
    } catch (const nlohmann::json::exception&) {
        throw std::runtime_error("the answer is malformed; is the running miner another version of adit?");
    }
    if (answer.bad_config) throw config::Error(answer.error);
    if (!answer.error.empty()) throw std::runtime_error(answer.error);
    return answer;
}

}  // namespace adit::api
