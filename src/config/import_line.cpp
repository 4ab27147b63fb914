#include "config/import.hpp"

#include "config/toml_lines.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

std::optional<std::string> unless_empty(const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

/// `typed_user` may have {rig}, which the file keeps.
std::string imported_pool(const pool::Settings& pool, const std::string& typed_user) {
    for (const std::string& text : {pool.user, pool.password}) {
        if (platform::valid_utf8(text) != text)
            throw Error("a user or a password is not UTF-8, as a config must be");
    }
    const pool::Settings usual;
    const bool names_rig = platform::lower_case(typed_user).find("{rig}") != std::string::npos;
    std::string lines =
        toml_line("url", pool.node ? pool.endpoint.web_origin() + pool.node->path : pool.url()) +
        toml_line("user", unless_empty(names_rig ? platform::trimmed(typed_user) : pool.user));
    if (pool.password != usual.password) lines += toml_line("password", pool.password);
    lines += toml_line("algo", std::string(pool.algorithm->name)) +
             toml_line("coin", unless_empty(pool.coin)) +
             toml_line("personalization", unless_empty(pool.personalization)) +
             toml_line("dialect", unless_empty(pool.dialect));
    if (pool.vote) lines += toml_line("vote", *pool.vote);
    if (pool.difficulty_factor != usual.difficulty_factor)
        lines += toml_line("difficulty_factor", pool.difficulty_factor);
    if (!pool.extranonce_subscribe) lines += "extranonce_subscribe = false\n";
    if (pool.node) {
        lines += toml_line("address", unless_empty(pool.node->address)) +
                 toml_line("cookie_file", unless_empty(pool.node->cookie_file));
    }
    return toml_section("[[pool]]", lines);
}

std::string devices_line(const std::vector<std::string>& devices) {
    std::string items;
    for (const std::string& typed : devices) {
        const std::string name = platform::lower_case(platform::trimmed(typed));
        const bool is_number = name.find_first_not_of("0123456789") == std::string::npos && name.size() <= 2;
        if (name.empty() ||
            name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789:.-") != std::string::npos)
            throw Error("-d: takes numbers and PCI addresses, with commas");
        items +=
            (items.empty() ? "" : ", ") + (is_number ? std::to_string(std::stoi(name)) : '"' + name + '"');
    }
    if (items.empty()) return "";
    return formatted("devices = [{}]  # another miner may number the cards otherwise; see 'adit devices'\n",
                     items);
}

}  // namespace

Imported import_flags(const Flags& flags, const std::optional<std::string>& backend) {
    if (flags.urls.empty()) throw Error("the line names no pool; give one with -o");
    const Config config = from_flags(flags);
    std::string toml = "# Imported from a command line.\n";
    toml += toml_section("[rig]",
                         toml_line("name", flags.worker ? std::optional(config.rig_name) : std::nullopt) +
                             toml_line("backend", backend) + devices_line(flags.devices));
    for (size_t i = 0; i < config.pools.size(); ++i) {
        const bool has_own_user = i > 0 && !flags.backup_users.empty();
        toml += imported_pool(config.pools[i],
                              has_own_user ? flags.backup_users[i - 1] : flags.user.value_or(""));
    }
    toml +=
        network_section(flags, unless_empty(config.proxy())) + gpu_sections(config.gpus) + api_section(flags);
    return {toml, config.warnings};
}

}  // namespace adit::config
