#include "cli/process_list.hpp"

#include <algorithm>

#include "config/line_flags.hpp"

namespace adit::cli {
namespace {

/// A flag's value is an argument of its own, or ends one as in "-pVALUE", "--pass=VALUE" and "USER:VALUE".
bool ends_with_value(std::string_view argument, std::string_view value) {
    if (value.empty() || !argument.ends_with(value)) return false;
    argument.remove_suffix(value.size());
    return argument.empty() || argument.ends_with(':') ||
           (config::is_flag(argument) &&
            std::string_view("=pox").find(argument.back()) != std::string_view::npos);
}

}  // namespace

void hide_secrets(std::span<char*> arguments, const config::Flags& flags) {
    struct Secret {
        std::string_view value;
        size_t shown = 0;  ///< Of its first bytes.
    };
    std::vector<Secret> secrets;
    if (flags.password) secrets.push_back({*flags.password});
    for (const std::string& password : flags.backup_passwords) secrets.push_back({password});
    for (const std::string& secret : flags.other_secrets) secrets.push_back({secret});
    if (flags.proxy && flags.proxy->find('@') != std::string::npos) secrets.push_back({*flags.proxy});
    for (const std::string& url : flags.urls) {
        // A node's path may hold a key.
        const size_t path = url.find_first_of("/?", url.find("://") + 3);
        if (path != std::string::npos) secrets.push_back({url, path + 1});
    }

    for (char* argument : arguments) {
        const std::string original = argument;
        for (const auto& [value, shown] : secrets) {
            // The line's last value is read without the CR that a script from Windows leaves on it.
            const size_t end = original.size() - (original.ends_with('\r') && !value.ends_with('\r') ? 1 : 0);
            if (ends_with_value(original.substr(0, end), value))
                std::fill_n(argument + end - value.size() + shown, value.size() - shown, '*');
        }
    }
}

}  // namespace adit::cli
