#include "cli/pasted_line.hpp"

#include <algorithm>
#include <filesystem>

#include "config/line_flags.hpp"
#include "platform/text.hpp"

namespace adit::cli {

std::optional<PastedLine> pasted_line(std::vector<std::string> arguments) {
    if (!arguments.empty() && arguments.front() == "--") arguments.erase(arguments.begin());
    if (arguments.size() == 1) {
        if (std::error_code ignored; std::filesystem::exists(arguments.front(), ignored)) return std::nullopt;
        arguments = config::split_into_arguments(arguments.front());
    }
    const auto first_flag = std::ranges::find_if(arguments, config::is_flag);
    if (first_flag == arguments.end() || *first_flag == "-h" || *first_flag == "--help") return std::nullopt;

    // As in "sudo ./t-rex" and "adit run".
    const auto is_own_name = [](const std::string& word) {
        const std::string name = platform::lower_case(std::filesystem::path(word).filename().string());
        return name.starts_with("adit") || name.starts_with("ccminer");
    };
    return PastedLine{
        {first_flag, arguments.end()},
        first_flag != arguments.begin() && std::none_of(arguments.begin(), first_flag, is_own_name)};
}

}  // namespace adit::cli
