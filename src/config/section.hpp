#pragma once

#include <memory>

#include "config/config.hpp"

namespace adit::config {

/// A table of a TOML file, read with types and ranges. Keys match in any letter case. Every fault is an
/// `Error` that names the file, the line and the key. Each reader gives nothing for a key that is absent.
class Section {
public:
    using Keys = std::vector<std::string_view>;

    /// The top of the file. Here and below, a key that is not among `keys` is a fault.
    static Section parse(std::string_view text, const std::string& path, const Keys& keys);

    /// `[key]`, or an empty section in its absence.
    Section section(std::string_view key, const Keys& keys) const;

    /// Every `[[key]]`. A single `[key]` serves too.
    std::vector<Section> sections(std::string_view key, const Keys& keys) const;

    bool has(std::string_view key) const;
    bool is_number(std::string_view key) const;
    bool is_text(std::string_view key) const;
    bool is_list(std::string_view key) const;
    std::optional<std::string> exact_text(std::string_view key) const;
    std::optional<std::string> text(std::string_view key) const;  ///< Without spaces around it.
    std::optional<bool> boolean(std::string_view key) const;
    std::optional<double> number(std::string_view key, double least, double most) const;
    std::optional<int64_t> whole_number(std::string_view key, int64_t least, int64_t most) const;
    std::optional<Duration> seconds(std::string_view key) const;

    /// Text, or a whole number as text.
    std::optional<std::string> name(std::string_view key) const;

    /// Of strings and whole numbers.
    std::optional<std::vector<std::string>> list(std::string_view key) const;

    /// Of a key that is there: its value as TOML, on one line.
    std::string written(std::string_view key) const;

    /// Reads text with a function that throws std::invalid_argument.
    template <class Parse>
    auto parsed(std::string_view key, Parse read) const -> std::optional<decltype(read(std::string()))> {
        try {
            const auto value = text(key);
            return value ? std::optional(read(*value)) : std::nullopt;
        } catch (const std::invalid_argument& error) {
            fail(key, error.what());
        }
    }

    /// Such as "adit.toml:12: pool.url". For an absent key, the line is the section's.
    std::string place(std::string_view key) const;
    [[noreturn]] void fail(std::string_view key, const std::string& problem) const;

private:
    struct Table;
    Section(std::shared_ptr<const Table> table, const Keys& keys);

    std::shared_ptr<const Table> table_;
};

/// The top of a config, which may be empty. It refuses a text that is too large or too deep to parse.
Section top_of_config(std::string_view text, const std::string& path);

}  // namespace adit::config
