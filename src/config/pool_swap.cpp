#include "config/pool_swap.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <sstream>

#include "config/section.hpp"
#include "config/toml.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

constexpr std::string_view byte_order_mark = "\ufeff";

/// TOML never has two statements on one line, so whole lines are all that has to be moved.
struct SourceLine {
    std::string text;  ///< With its end, if it has one.
    std::string place;
    bool is_statement = false;  ///< Or a part of one. The others are blank, or comments.
    bool is_header = false;
    bool is_of_pool = false;

    bool is_blank() const { return !is_statement && platform::trimmed(text).empty(); }
};

using SourceLines = std::vector<SourceLine>;

SourceLines source_lines(std::string_view text, const std::string& path) {
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    SourceLines lines;
    while (!text.empty()) {
        const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
        lines.push_back({std::string(text.substr(0, length)), formatted("{}:{}", path, lines.size() + 1)});
        text.remove_prefix(length);
    }
    return lines;
}

/// A config's lines, and what they hold.
class Outline {
public:
    explicit Outline(const PoolSwap::File& file) {
        // For its limits and its messages.
        top_of_config(file.text, file.path);
        rest = toml::parse(platform::with_plain_spaces(file.text));
        lines = source_lines(file.text, file.path);

        std::string pool_key;
        for (const auto& [name, node] : rest) {
            const bool is_pool = platform::lower_case(name.str()) == "pool";
            mark(node, is_pool);
            if (is_pool) pool_key = name.str();
        }
        if (toml::node* own = rest.get(pool_key)) {
            own->visit([&](auto& value) { pools.push_back(std::move(value)); });
            pools.flatten();
            rest.erase(pool_key);
        }
        mark_comments_in_pools();
    }

    /// The end of the pool's section that has its header at `start`.
    size_t end_of_section(size_t start) const {
        size_t end = start + 1;
        while (end < lines.size() && lines[end].is_of_pool && !lines[end].is_header) ++end;
        return end;
    }

    bool starts_pool(size_t line) const { return lines[line].is_header && lines[line].is_of_pool; }

    SourceLines lines;
    toml::array pools;
    toml::table rest;

private:
    static bool is_written_as_sections(const toml::node& node) {
        if (node.is_array_of_tables()) return is_written_as_sections(node.as_array()->front());
        return node.is_table() && !node.as_table()->is_inline();
    }

    void mark(const toml::node& node, bool is_pool) {
        const bool is_section = is_written_as_sections(node);
        const size_t first = node.source().begin.line;
        for (size_t number = first; number <= (is_section ? first : node.source().end.line); ++number) {
            SourceLine& line = lines.at(number - 1);
            line.is_statement = true;
            line.is_of_pool = is_pool;
            // A dotted key makes a table too.
            if (is_section) line.is_header = platform::trimmed(line.text).starts_with('[');
        }
        if (!is_section) return;
        if (const toml::array* sections = node.as_array()) {
            for (const toml::node& section : *sections) mark(section, is_pool);
        } else {
            for (const auto& [name, value] : *node.as_table()) mark(value, is_pool);
        }
    }

    void mark_comments_in_pools() {
        std::optional<size_t> last_in_section;
        for (size_t at = 0; at < lines.size(); ++at) {
            if (lines[at].is_header) last_in_section = starts_pool(at) ? std::optional(at) : std::nullopt;
            if (!lines[at].is_statement || !last_in_section) continue;
            while (*last_in_section < at) lines[++*last_in_section].is_of_pool = true;
        }
    }
};

/// For a pool that has no section of its own to copy.
SourceLines as_pool_section(const toml::table& pool, const std::string& place) {
    toml::table section = pool;
    section.is_inline(false);
    std::ostringstream text;
    const toml::table file{{"pool", toml::array{std::move(section)}}};
    text << toml::toml_formatter(file, toml::format_flags::allow_unicode_strings);
    SourceLines lines = source_lines(text.str(), "");
    for (SourceLine& line : lines) line.place = place;
    return lines;
}

std::vector<SourceLines> pool_sections(const Outline& file, std::string_view line_end) {
    std::vector<SourceLines> sections;
    const auto lines = std::span(file.lines);
    for (size_t at = 0; at < lines.size(); ++at) {
        if (!file.starts_pool(at)) continue;
        const auto section = lines.subspan(at, file.end_of_section(at) - at);
        sections.emplace_back(section.begin(), section.end());
    }
    if (sections.empty()) {
        for (const toml::node& pool : file.pools) {
            const size_t number = std::max(1U, pool.source().begin.line);
            sections.push_back(as_pool_section(*pool.as_table(), lines[number - 1].place));
        }
    }
    for (SourceLines& section : sections) {
        for (SourceLine& line : section) {
            line.text.erase(line.text.find_last_not_of("\r\n") + 1);
            line.text += line_end;
            line.is_statement = line.is_of_pool = true;
        }
    }
    return sections;
}

/// The lines before which a new section can go. The last takes all that are left.
std::vector<size_t> places_for_pools(const Outline& file) {
    std::vector<size_t> places;
    for (size_t at = 0; at < file.lines.size(); ++at) {
        if (file.starts_pool(at)) places.push_back(at);
    }
    if (!places.empty()) return places;
    if (std::ranges::none_of(file.lines, &SourceLine::is_of_pool)) return {file.lines.size()};

    // A section would swallow the keys at the top that come after it.
    size_t after_top_keys = 0;
    for (size_t at = 0; at < file.lines.size() && !file.lines[at].is_header; ++at) {
        if (file.lines[at].is_statement) after_top_keys = at + 1;
    }
    return {after_top_keys};
}

/// The blank lines between two pools go with the second, or they would pile up from change to change.
void drop_gap_after_pool(SourceLines& lines) {
    const auto last = std::find_if_not(lines.rbegin(), lines.rend(), std::mem_fn(&SourceLine::is_blank));
    if (last != lines.rend() && last->is_of_pool) lines.erase(last.base(), lines.end());
}

/// The first new pool goes where the first old one was, and so on: a comment such as "# backup" stays true.
SourceLines with_sections(const Outline& old, const std::vector<SourceLines>& sections,
                          const std::string& line_end) {
    const std::vector<size_t> places = places_for_pools(old);
    SourceLines lines;
    size_t next = 0;
    const auto add_next = [&] {
        if (!lines.empty() && !lines.back().text.ends_with('\n')) lines.back().text += line_end;
        std::ranges::copy(sections[next++], std::back_inserter(lines));
    };
    for (size_t at = 0; at <= old.lines.size(); ++at) {
        if (std::ranges::binary_search(places, at))
            next < sections.size() ? add_next() : drop_gap_after_pool(lines);
        while (at == places.back() && next < sections.size()) {
            lines.push_back({line_end, lines.back().place});
            add_next();
        }
        if (at < old.lines.size() && !old.lines[at].is_of_pool) lines.push_back(old.lines[at]);
    }
    return lines;
}

}  // namespace

PoolSwap::PoolSwap(const File& config, const File& pools) {
    const Outline fresh(pools);
    if (!fresh.pools.is_array_of_tables())
        throw Error(pools.path + ": has no pool; it needs a [[pool]] section with url, user and algo");
    for (const auto& [name, node] : fresh.rest) unused_sections_.emplace_back(name.str());

    const Outline old(config);
    const std::string line_end =
        !old.lines.empty() && old.lines.front().text.ends_with("\r\n") ? "\r\n" : "\n";
    if (config.text.starts_with(byte_order_mark)) text_ = byte_order_mark;
    for (const SourceLine& line : old.pools == fresh.pools
                                      ? old.lines
                                      : with_sections(old, pool_sections(fresh, line_end), line_end)) {
        text_ += line.text;
        places_.push_back(line.place);
    }

    const Outline result({text_, config.path});
    if (result.pools != fresh.pools || result.rest != old.rest)
        throw Error(config.path + ": its pools cannot be replaced by themselves; use 'adit edit'");
}

std::string PoolSwap::at_its_source(const std::string& error) const {
    const size_t end = std::min(error.find(": "), error.size());
    const size_t colon = std::string_view(error).substr(0, end).rfind(':');
    if (colon == std::string::npos) return error;
    const auto number = static_cast<size_t>(std::strtoul(&error[colon + 1], nullptr, 10));
    return number >= 1 && number <= places_.size() ? places_[number - 1] + error.substr(end) : error;
}

}  // namespace adit::config
