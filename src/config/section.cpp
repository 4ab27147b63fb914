#include "config/section.hpp"

#include <cmath>
#include <numeric>

#include "config/toml.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

constexpr double longest_time_s = 1e9;
constexpr size_t max_key_shown = 60;

/// Dotted keys nest without limit, and the parser walks them by recursion.
constexpr ptrdiff_t most_dots = 2000;

/// Counts an exchange of neighbours as one edit, since that is a common slip.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::vector<size_t>> d(a.size() + 1, std::vector<size_t>(b.size() + 1));
    std::iota(d[0].begin(), d[0].end(), 0);
    for (size_t i = 1; i <= a.size(); ++i) {
        d[i][0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            d[i][j] = std::min(
                {d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = std::min(d[i][j], d[i - 2][j - 2] + 1);
        }
    }
    return d[a.size()][b.size()];
}

std::string advice_for_unknown(std::string_view key, const Section::Keys& keys) {
    key = key.substr(0, max_key_shown);
    const auto distance = [key](std::string_view known) {
        // Such as "pass" for "password", or "algorithm" for "algo".
        const bool abbreviated = key.size() >= 3 && (known.starts_with(key) || key.starts_with(known));
        return abbreviated ? 1 : edit_distance(key, known);
    };
    const std::string_view nearest = std::ranges::min(keys, {}, distance);
    if (distance(nearest) <= std::max<size_t>(2, nearest.size() / 3))
        return formatted("did you mean '{}'?", nearest);
    return "the keys here are " + platform::joined(keys);
}

/// The key that this line sets, and a colon; empty if it sets none.
std::string key_on_line(std::string_view text, size_t line) {
    for (; line > 1; --line) text.remove_prefix(text.find('\n') + 1);
    const size_t end = text.find_first_not_of(" \t_.ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    if (end > max_key_shown || text[end] != '=') return "";
    const std::string key = platform::trimmed(text.substr(0, end));
    return key.empty() ? "" : key + ": ";
}

[[noreturn]] void fail_to_parse(const toml::parse_error& error, std::string_view text,
                                const std::string& path) {
    const size_t line = std::max(1U, error.source().begin.line);
    std::string problem = platform::lower_case(error.description());
    const auto mentions = [&](std::string_view words) { return problem.find(words) != std::string::npos; };
    if (mentions("utf-8") || text.find('\0') != std::string_view::npos) {
        problem = "this is not UTF-8 text; save the file as UTF-8";
    } else if (!mentions("redefine")) {
        const std::string_view advice =
            mentions("escape") || mentions("unicode") ? "; text with a backslash goes in 'single quotes'"
            : mentions("parsing value") || mentions("parsing string") || mentions("parsing time")
                ? "; text goes in \"straight quotes\""
                : "";
        // What the parser quotes may be part of a password.
        problem =
            problem.substr(0, std::min(problem.find(", saw "), problem.find(": '"))) + std::string(advice);
    }
    throw Error(formatted("{}:{}: {}{}", path, line, key_on_line(text, line), problem));
}

}  // namespace

struct Section::Table {
    std::shared_ptr<const toml::table> document;
    const toml::table* entries;
    std::string path;
    std::string prefix;

    const toml::node* find(std::string_view key) const {
        for (const auto& [name, node] : *entries) {
            if (platform::lower_case(name.str()) == key) return &node;
        }
        return nullptr;
    }

    std::string place(std::string_view key, const toml::node& node) const {
        return formatted("{}:{}: {}{}", path, std::max(1U, node.source().begin.line), prefix,
                         platform::printable(key, max_key_shown));
    }

    std::shared_ptr<const Table> child(std::string_view key, const toml::table* table) const {
        return std::make_shared<const Table>(Table{document, table, path, std::string(key) + "."});
    }
};

Section::Section(std::shared_ptr<const Table> table, const Keys& keys) : table_(std::move(table)) {
    for (const auto& [name, node] : *table_->entries) {
        const std::string key = platform::lower_case(name.str());
        const std::string where = table_->place(name.str(), node);
        if (std::ranges::count(keys, key) == 0)
            throw Error(where + ": unknown key; " + advice_for_unknown(key, keys));
        if (table_->find(key) != &node)
            throw Error(where + ": is also there in another letter case; spell it one way");
    }
}

Section Section::parse(std::string_view text, const std::string& path, const Keys& keys) {
    try {
        const auto document = std::make_shared<const toml::table>(toml::parse(text));
        return {std::make_shared<const Table>(Table{document, document.get(), path, ""}), keys};
    } catch (const toml::parse_error& error) {
        fail_to_parse(error, text, path);
    }
}

Section Section::section(std::string_view key, const Keys& keys) const {
    static const toml::table empty;
    const toml::node* node = table_->find(key);
    if (node != nullptr && !node->is_table())
        fail(key, formatted("must be a section that starts with [{}]", key));
    return {table_->child(key, node != nullptr ? node->as_table() : &empty), keys};
}

std::vector<Section> Section::sections(std::string_view key, const Keys& keys) const {
    const toml::node* node = table_->find(key);
    if (node == nullptr) return {};
    if (node->is_table()) return {section(key, keys)};
    if (!node->is_array_of_tables())
        fail(key, formatted("must be sections that each start with [[{}]]", key));
    std::vector<Section> all;
    for (const toml::node& entry : *node->as_array())
        all.push_back({table_->child(key, entry.as_table()), keys});
    return all;
}

bool Section::has(std::string_view key) const {
    return table_->find(key) != nullptr;
}

bool Section::is_number(std::string_view key) const {
    return has(key) && table_->find(key)->is_number();
}

bool Section::is_text(std::string_view key) const {
    return has(key) && table_->find(key)->is_string();
}

bool Section::is_list(std::string_view key) const {
    return has(key) && table_->find(key)->is_array();
}

std::optional<std::string> Section::exact_text(std::string_view key) const {
    if (!has(key)) return std::nullopt;
    auto value = table_->find(key)->value_exact<std::string>();
    if (!value) fail(key, "must be text in quotes");
    return value;
}

std::optional<std::string> Section::text(std::string_view key) const {
    if (!has(key)) return std::nullopt;
    const std::string value = platform::trimmed(*exact_text(key));
    if (std::ranges::any_of(value, [](unsigned char byte) { return byte < ' '; }))
        fail(key, "holds a control character");
    return value;
}

std::optional<bool> Section::boolean(std::string_view key) const {
    if (!has(key)) return std::nullopt;
    const auto value = table_->find(key)->value_exact<bool>();
    if (!value) fail(key, "must be true or false, without quotes");
    return value;
}

std::optional<double> Section::number(std::string_view key, double least, double most) const {
    if (!has(key)) return std::nullopt;
    if (!is_number(key)) fail(key, "must be a number, without quotes");
    const auto value = table_->find(key)->value<double>();
    if (!value || !(*value >= least && *value <= most)) {
        fail(key, std::isinf(most) ? formatted("must be {} or more", least)
                                   : formatted("must be from {} to {}", least, most));
    }
    return value;
}

std::optional<int64_t> Section::whole_number(std::string_view key, int64_t least, int64_t most) const {
    const auto value = number(key, static_cast<double>(least), static_cast<double>(most));
    if (!value) return std::nullopt;
    if (*value != std::floor(*value)) fail(key, "must be a whole number");
    return static_cast<int64_t>(*value);
}

std::optional<Duration> Section::seconds(std::string_view key) const {
    const auto value = number(key, 1, std::numeric_limits<double>::infinity());
    return value ? std::optional(from_seconds(std::min(*value, longest_time_s))) : std::nullopt;
}

std::optional<std::string> Section::name(std::string_view key) const {
    const auto number = has(key) ? table_->find(key)->value_exact<int64_t>() : std::nullopt;
    return number ? std::to_string(*number) : text(key);
}

std::optional<std::vector<std::string>> Section::list(std::string_view key) const {
    if (!has(key)) return std::nullopt;
    const toml::array* array = table_->find(key)->as_array();
    if (array == nullptr) fail(key, "must be a list in square brackets");
    std::vector<std::string> items;
    for (const toml::node& item : *array) {
        if (!item.is_string() && !item.is_integer())
            fail(key, "must hold only text in quotes or whole numbers");
        items.push_back(item.is_string() ? platform::trimmed(item.as_string()->get())
                                         : std::to_string(item.as_integer()->get()));
    }
    return items;
}

std::string Section::written(std::string_view key) const {
    if (is_number(key)) return formatted("{}", *table_->find(key)->value<double>());
    if (!is_list(key)) return formatted("\"{}\"", *name(key));
    std::vector<std::string> items = *list(key);
    for (std::string& item : items) item = formatted("\"{}\"", item);
    return formatted("[{}]", platform::joined({items.begin(), items.end()}));
}

std::string Section::place(std::string_view key) const {
    return table_->place(key, has(key) ? *table_->find(key) : *table_->entries);
}

void Section::fail(std::string_view key, const std::string& problem) const {
    throw Error(place(key) + ": " + problem);
}

Section top_of_config(std::string_view text, const std::string& path) {
    check_size(text, path);
    if (text.substr(0, text.find_first_not_of(" \t\r\n\ufeff") + 1).ends_with('{'))
        throw Error(
            formatted("{0}:1: this is JSON, as for ccminer; 'adit import {0}' prints it as TOML", path));
    if (std::ranges::count(text, '.') > most_dots)
        throw Error(formatted("{}: holds more than {} dots", path, most_dots));
    return Section::parse(
        platform::with_plain_spaces(text), path,
        {"rig", "pool", "network", "watchdog", "gpu", "power", "schedule", "profit", "alerts", "api"});
}

}  // namespace adit::config
