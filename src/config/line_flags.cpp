#include "config/line_flags.hpp"

#include <algorithm>
#include <optional>

#include "config/config.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

constexpr size_t max_line_arguments = 1000;

/// Blogs print -- and - alike as an en dash or an em dash.
std::string with_plain_dashes(const std::string& argument) {
    for (const std::string_view dash : {"\u2013", "\u2014"}) {
        if (!argument.starts_with(dash)) continue;
        const std::string rest = argument.substr(dash.size());
        const bool is_short = rest.size() < 2 || (rest.size() == 2 && rest[1] >= '0' && rest[1] <= '9');
        return (is_short || rest.starts_with('-') ? "-" : "--") + rest;
    }
    return argument;
}

const FlagGroup* find_flag_group(std::string name) {
    if (name.find(' ') != std::string::npos) return nullptr;
    if (name.starts_with("--")) {
        name = platform::lower_case(name);
        std::ranges::replace(name, '_', '-');
    }
    for (const FlagGroup& group : flag_groups()) {
        if (formatted(" {} ", group.names).find(' ' + name + ' ') != std::string::npos) return &group;
    }
    return nullptr;
}

/// With the value that the argument itself holds. `-p1` is the password 1, and `-cd` the config d, unless a
/// value follows.
LineFlag read_flag_name(const std::string& argument, bool value_follows) {
    LineFlag flag{.name = platform::trimmed(argument), .words = {argument}};
    const bool is_numbered = flag.name.size() == 3 && flag.name.find_first_of("oup") == 1 &&
                             flag.name[2] >= '1' && flag.name[2] <= '9';
    if (argument.starts_with("--")) {
        if (const size_t equals = argument.find('='); equals != std::string::npos) {
            flag.name = argument.substr(0, equals);
            flag.values = {argument.substr(equals + 1)};
        }
    } else if (value_follows && is_numbered) {
        flag.backup = flag.name[2] - '0';
    } else if (flag.name.size() > 2 && !(value_follows && find_flag_group(flag.name) != nullptr)) {
        flag.name = argument.substr(0, 2);
        flag.values = {argument.substr(2)};
    }
    if (const FlagGroup* group = find_flag_group(flag.backup > 0 ? flag.name.substr(0, 2) : flag.name)) {
        flag.role = group->role;
        flag.remark = group->remark;
    }
    return flag;
}

}  // namespace

std::vector<std::string> LineFlag::items() const {
    std::vector<std::string> all;
    for (std::string list : values) {
        std::ranges::replace(list, ' ', ',');
        for (const std::string& item : platform::split(platform::lower_case(list), ','))
            if (!item.empty()) all.push_back(item);
    }
    return all;
}

bool is_flag(std::string_view argument) {
    const std::string plain = with_plain_dashes(std::string(argument));
    return plain.size() > 1 && plain[0] == '-' && (plain[1] < '0' || plain[1] > '9');
}

bool means_off(std::string_view word) {
    return word == "0" || word == "off" || word == "false" || word == "no" || word == "none";
}

std::vector<std::string> split_into_arguments(std::string_view line) {
    std::vector<std::string> arguments;
    std::optional<std::string> word;
    char quote = 0;
    for (const char letter : platform::with_plain_spaces(line) + ' ') {
        if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
            if (word && word != "\\" && word != "^") arguments.push_back(*word);
            word.reset();
            continue;
        }
        if (!word) word = "";
        if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else if (letter == quote) {
            quote = 0;
        } else {
            *word += letter;
        }
    }
    if (quote != 0) throw Error("the line has a quote that is not closed");
    return arguments;
}

LineFlags cut_into_flags(std::vector<std::string> arguments) {
    if (arguments.size() > max_line_arguments)
        throw Error(formatted("a command line may have {} arguments at most", max_line_arguments));
    // A script that was saved on Windows.
    if (!arguments.empty() && arguments.back() == "\r") arguments.pop_back();
    if (!arguments.empty() && arguments.back().ends_with('\r')) arguments.back().pop_back();

    LineFlags flags;
    for (size_t next = 0; next < arguments.size();) {
        const std::string& argument = arguments[next++];
        const auto value_follows = [&] { return next < arguments.size() && !is_flag(arguments[next]); };
        LineFlag& flag = flags.emplace_back(is_flag(argument)
                                                ? read_flag_name(with_plain_dashes(argument), value_follows())
                                                : LineFlag{.words = {argument}});
        const auto take_next = [&] {
            flag.values.push_back(arguments[next]);
            flag.words.push_back(arguments[next++]);
        };
        if (flag.role == FlagRole::unlisted || flag.role >= FlagRole::tls) {
            while (value_follows()) take_next();
        } else if (flag.values.empty()) {
            if (next == arguments.size()) throw Error(flag.name + ": needs a value");
            take_next();
        }
    }
    return flags;
}

}  // namespace adit::config
