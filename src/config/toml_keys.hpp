// Reading and changing the keys of a parsed config, in any letter case. A section has to be a table.
#pragma once

#include <algorithm>

#include "config/toml.hpp"
#include "platform/text.hpp"

namespace adit::config {

/// Trimmed and in lower case. Empty for what is no text.
inline std::string text_of(const toml::node* value) {
    return value != nullptr ? platform::lower_case(platform::trimmed(value->value_or(std::string()))) : "";
}

/// Null for a key that is absent.
inline toml::node* value_of(toml::node& section, std::string_view key) {
    for (auto&& [name, value] : *section.as_table()) {
        if (platform::lower_case(name.str()) == key) return &value;
    }
    return nullptr;
}

inline void erase_key(toml::node& section, std::string_view key) {
    toml::table& table = *section.as_table();
    const auto found = std::find_if(table.begin(), table.end(), [&](const auto& entry) {
        return platform::lower_case(entry.first.str()) == key;
    });
    if (found != table.end()) table.erase(found);
}

template <class Value>
void set_key(toml::node& section, std::string_view key, Value value) {
    erase_key(section, key);
    section.as_table()->insert(key, std::move(value));
}

/// Each `[[key]]`, or the one `[key]`.
inline std::vector<toml::node*> sections_named(toml::table& file, std::string_view key) {
    toml::node* value = value_of(file, key);
    if (value != nullptr && value->is_table()) return {value};
    std::vector<toml::node*> sections;
    if (value == nullptr || !value->is_array_of_tables()) return sections;
    for (toml::node& section : *value->as_array()) sections.push_back(&section);
    return sections;
}

/// Erases the entries for which `goes` says so, and the key if that leaves none. A lone value counts as a
/// list.
template <class Goes>
void erase_entries(toml::node& section, std::string_view key, Goes goes) {
    toml::node* list = value_of(section, key);
    if (list == nullptr) return;
    toml::array* entries = list->as_array();
    if (entries != nullptr) {
        for (auto entry = entries->begin(); entry != entries->end();)
            entry = goes(*entry) ? entries->erase(entry) : std::next(entry);
    }
    if (entries != nullptr ? entries->empty() : goes(*list)) erase_key(section, key);
}

}  // namespace adit::config
