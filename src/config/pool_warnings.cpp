#include "config/pool_warnings.hpp"

#include "config/placeholder.hpp"
#include "platform/format.hpp"
#include "pool/dialect.hpp"

namespace adit::config {

void warn_of_keys_without_effect(const pool::Settings& pool, const Section& section, Config& config) {
    std::vector<const char*> keys;
    for (const char* key : {"personalization", "vote", "dialect"}) {
        if (pool.algorithm != nullptr && !pool.reads_key(key)) keys.push_back(key);
    }
    if (!pool.node) keys.insert(keys.end(), {"address", "cookie_file"});
    if (pool.node) keys.insert(keys.end(), {"difficulty_factor", "extranonce_subscribe", "redirect_hosts"});
    if (pool.node && !pool.node->cookie_file.empty()) keys.insert(keys.end(), {"user", "password"});
    for (const char* key : keys) {
        if (section.has(key)) config.warnings.push_back(section.place(key) + ": has no effect for this pool");
    }
}

void warn_of_placeholder(const pool::Settings& pool, const Section* section, const Flags& flags,
                         Config& config) {
    if (!is_placeholder(pool.node ? pool.node->address : pool.user)) return;
    const bool is_from_file = section != nullptr && !(pool.node ? flags.address : flags.user);
    const std::string place = is_from_file ? section->place(pool.node ? "address" : "user")
                              : pool.node  ? "--coinbase-addr"
                                           : "-u";
    const std::string warning = formatted("{}: {}", place, placeholder_warning);
    if (std::ranges::count(config.warnings, warning) == 0) config.warnings.push_back(warning);
}

void drop_needless_dialect(pool::Settings& pool, const Section* section, Config& config) {
    if (pool.reads_key("dialect")) return;
    // Lines for any algorithm have stratum2+ where they mean its usual dialect, so that needs no warning.
    if (pool.dialect == "eth_proxy" && pool.algorithm->dialects().front().name != pool.dialect &&
        (section == nullptr || !section->has("dialect"))) {
        config.warnings.push_back(formatted("{}: eth-proxy has no effect for {}",
                                            section != nullptr ? section->place("url") : "-o",
                                            pool.algorithm->name));
    }
    pool.dialect.clear();
}

}  // namespace adit::config
