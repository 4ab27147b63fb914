// What is said over the control socket: a line of words, answered by a line of JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace adit::api {

struct Request {
    enum class Command { status, incidents, pause, resume, reload, tune, check, trial };

    Command command = Command::status;
    std::string config_text;           ///< For `check` and `trial`.
    double seconds = 0;                ///< For `trial`.
    std::string order;                 ///< For `tune`.
    std::vector<std::string> devices;  ///< For `pause` and `resume`. None means all.
};

inline constexpr size_t max_request_bytes = 2 * config::max_file_bytes + 100;

std::string request_line(const Request& request);
std::optional<Request> parse_request(std::string_view line);

/// The answer to all but `status` and `incidents`.
struct Answer {
    std::string text;
    std::vector<std::string> warnings;
    std::string error;  ///< Empty on success.
    bool bad_config = false;
};

std::string answer_line(const Answer& answer);

/// Throws its error, as a config::Error where the config is at fault.
Answer successful_answer(std::string_view line);

}  // namespace adit::api
