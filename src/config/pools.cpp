#include "config/pools.hpp"

#include <filesystem>

#include "config/coins.hpp"
#include "config/pool_warnings.hpp"
#include "config/url.hpp"
#include "platform/files.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"
#include "pool/dialect.hpp"
#include "pool/quirks.hpp"

namespace adit::config {
namespace {

constexpr double least_factor = 1e-12;
constexpr double most_factor = 1e12;

std::string no_solo(const pool::Settings& pool) {
    return formatted("is a node, and adit mines {} only at stratum pools", pool.algorithm->name);
}

std::string parse_pin(const std::string& text) {
    constexpr std::string_view prefix = "sha256//";
    constexpr std::string_view base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const bool prefixed = platform::lower_case(text).starts_with(prefix);
    const std::string digest = prefixed ? text.substr(prefix.size()) : text;
    if (digest.size() != 44 || digest.find_first_not_of(base64) != 43 || digest.back() != '=') {
        throw std::invalid_argument(
            "must be sha256// and the 44 base64 characters of the public key's SHA-256");
    }
    return std::string(prefix) + digest;
}

pool::Settings pool_at(const PoolUrl& url) {
    pool::Settings pool;
    pool.endpoint = url.endpoint;
    pool.dialect = url.dialect;
    if (url.node_path) pool.node = {.path = *url.node_path};
    return pool;
}

/// It need not be there yet: a node makes it when it starts.
std::string cookie_path(const std::filesystem::path& folder, const std::string& name) {
    if (name.empty()) return "";
    if (name.starts_with('~'))
        throw std::invalid_argument("write the home folder out in full, in place of ~");
    if (std::error_code ignored; std::filesystem::is_directory(folder / name, ignored))
        throw std::invalid_argument("is a folder; name the file in it, which is called .cookie");
    return std::filesystem::absolute(folder / name);
}

bool lacks_login(const pool::Settings& pool) {
    return pool.user.empty() && (!pool.node || pool.node->cookie_file.empty());
}

pool::Settings read_pool(const Section& section, const std::string& folder) {
    const auto url = section.parsed("url", parse_pool_url);
    if (!url) section.fail("url", "is missing; add a line such as url = \"stratum+tcp://pool.example:3333\"");
    pool::Settings pool = pool_at(*url);
    pool.name = section.text("name").value_or("");
    pool.user = section.text("user").value_or("");
    pool.password = section.exact_text("password").value_or(pool.password);
    pool.algorithm = section.parsed("algo", parse_algorithm).value_or(nullptr);
    pool.coin = section.parsed("coin", parse_coin).value_or("");
    pool.difficulty_factor =
        section.number("difficulty_factor", least_factor, most_factor).value_or(pool.difficulty_factor);
    pool.extranonce_subscribe = section.boolean("extranonce_subscribe").value_or(pool.extranonce_subscribe);
    for (const std::string& host : section.list("redirect_hosts").value_or(std::vector<std::string>{})) {
        pool.redirect_hosts.push_back(platform::canonical_host(host));
    }
    if (const auto vote = section.whole_number("vote", 0, pool::max_vote))
        pool.vote = static_cast<uint16_t>(*vote);
    pool.personalization = section.parsed("personalization", parse_personalization).value_or("");
    if (const std::string dialect = section.parsed("dialect", parse_dialect).value_or(""); !dialect.empty()) {
        if (!pool.dialect.empty() && pool.dialect != dialect)
            section.fail("dialect", formatted("differs from the url, which asks for {}", pool.dialect));
        pool.dialect = dialect;
    }

    const auto address = section.text("address");
    const auto cookie_file =
        section.parsed("cookie_file", [&](const std::string& name) { return cookie_path(folder, name); });
    if (pool.node) {
        pool.node->address = address.value_or("");
        pool.node->cookie_file = cookie_file.value_or("");
    }

    const auto beside_config = [&](const std::string& name) {
        if (name.empty()) throw std::invalid_argument("is empty; name a file, or leave the key out");
        return std::filesystem::absolute(std::filesystem::path(folder) / name).string();
    };
    pool.route.ca_file = section.parsed("tls_ca_file", beside_config).value_or("");
    pool.route.pin = section.parsed("tls_pin", parse_pin).value_or("");
    for (const char* key : {"tls_ca_file", "tls_pin"}) {
        if (section.has(key) && !pool.endpoint.tls)
            section.fail(key, "needs a url that starts with stratum+ssl:// or https://");
    }
    return pool;
}

/// Of the coin and the algorithm, the one that a flag gives displaces the file's other, if the two disagree.
void apply_coin_and_algorithm(const Flags& flags, pool::Settings& pool) {
    if (flags.algorithm) pool.algorithm = parsed_flag("-a", *flags.algorithm, parse_algorithm);
    if (flags.coin) {
        const std::string coin = parsed_flag("--coin", *flags.coin, parse_coin);
        if (coin != pool.coin && pool.algorithm != nullptr && !flags.algorithm &&
            is_mined_otherwise(coin, *pool.algorithm))
            pool.algorithm = nullptr;
        if (coin != pool.coin && std::ranges::count(known_coins(), coin, &Coin::tag) > 0)
            pool.personalization.clear();
        pool.coin = coin;
    } else if (flags.algorithm && is_mined_otherwise(pool.coin, *pool.algorithm)) {
        pool.coin.clear();
    }
}

/// Fills in what the coin implies. Throws std::invalid_argument.
void follow_coin(pool::Settings& pool, Config& config) {
    const Conventions conventions = conventions_of(pool.coin, pool.algorithm);
    if (pool.algorithm != nullptr && pool.algorithm != conventions.algorithm)
        config.renamed_algorithms.push_back({pool.algorithm, conventions.algorithm});
    pool.algorithm = conventions.algorithm;
    if (pool.personalization.empty()) pool.personalization = conventions.personalization;
}

void apply(const Flags& flags, pool::Settings& pool) {
    apply_coin_and_algorithm(flags, pool);
    if (flags.user) pool.user = platform::trimmed(*flags.user);
    pool.password = flags.password.value_or(pool.password);
    pool.difficulty_factor = flags.difficulty_factor.value_or(pool.difficulty_factor);
    if (!(pool.difficulty_factor >= least_factor && pool.difficulty_factor <= most_factor)) {
        throw Error(formatted("-f: must be from {} to {}", least_factor, most_factor));
    }
    if (flags.no_extranonce) pool.extranonce_subscribe = false;
    if (flags.tls) pool.endpoint.tls = true;
    if (flags.dialect) pool.dialect = parsed_flag("--dialect", *flags.dialect, parse_dialect);
    if (flags.vote) pool.vote = flags.vote;
    if (flags.personalization)
        pool.personalization = parsed_flag("--pers", *flags.personalization, parse_personalization);
    if (!pool.node) return;
    if (flags.address) pool.node->address = platform::trimmed(*flags.address);
    if (flags.user) pool.node->cookie_file.clear();
    if (flags.cookie_file) {
        pool.node->cookie_file = parsed_flag("--cookie-file", *flags.cookie_file,
                                             [](const std::string& name) { return cookie_path("", name); });
    }
}

/// The user, coin, algorithm and personalisation may come from the file's first pool. Its password is for
/// that pool alone.
std::vector<pool::Settings> pools_from_flags(const Flags& flags, Config& config) {
    const std::vector<pool::Settings>& replaced = config.pools;
    std::vector<pool::Settings> pools;
    for (const std::string& url : flags.urls) {
        pool::Settings& pool = pools.emplace_back(pool_at(parsed_flag("-o", url, parse_pool_url)));
        if (!replaced.empty()) {
            pool.user = replaced.front().user;
            pool.algorithm = replaced.front().algorithm;
            // Many coins share an algorithm, so a line that names its own may be for any of them.
            if (!flags.algorithm) pool.coin = replaced.front().coin;
            pool.personalization = replaced.front().personalization;
        }
        apply(flags, pool);
        if (pools.size() > 1 && !flags.backup_users.empty())
            pool.user = platform::trimmed(flags.backup_users.at(pools.size() - 2));
        if (pools.size() > 1 && !flags.backup_passwords.empty())
            pool.password = flags.backup_passwords.at(pools.size() - 2);
        try {
            follow_coin(pool, config);
        } catch (const std::invalid_argument& error) {
            throw Error(formatted("--coin: {}; name the pool's with -a", error.what()));
        }
        if (pool.algorithm == nullptr) throw Error("no algorithm; name the pool's with -a");
        if (pool.node && pool.algorithm->node_client() == nullptr)
            throw Error(formatted("-o: {}", no_solo(pool)));
        if (lacks_login(pool)) {
            throw Error(pool.node
                            ? "no user; give the node's with -u and -p, or its cookie with --cookie-file"
                            : "no user; give your wallet or pool account with -u");
        }
    }
    return pools;
}

std::string with_rig_name(const pool::Settings& pool, const std::string& rig_name, bool joins) {
    constexpr std::string_view mark = "{rig}";
    std::string user = pool.user;
    if (joins && !pool.node && platform::lower_case(user).find(mark) == std::string::npos) {
        // Lines for other miners often name the rig in both ways.
        const std::string ending = pool::quirks::worker_separator(pool) + rig_name;
        return user.ends_with(ending) ? user : user + ending;
    }
    for (size_t at = 0; (at = platform::lower_case(user).find(mark, at)) != std::string::npos;
         at += rig_name.size()) {
        user.replace(at, mark.size(), rig_name);
    }
    return user;
}

}  // namespace

const algo::Algorithm* parse_algorithm(const std::string& name) {
    return &algo::find(platform::trimmed(name));
}

std::string parse_personalization(const std::string& text) {
    std::string letters = platform::trimmed(text);
    if (platform::lower_case(letters) == "auto") return "";
    if (!pool::is_personalization(letters))
        throw std::invalid_argument("must be auto, or the coin's 8 ASCII characters, such as BgoldPoW");
    return letters;
}

std::string parse_dialect(const std::string& text) {
    std::string name = platform::lower_case(platform::trimmed(text));
    std::ranges::replace(name, '-', '_');
    std::vector<std::string_view> known = {"auto"};
    for (const algo::Algorithm* algorithm : algo::all()) {
        for (const pool::DialectEntry& dialect : algorithm->dialects()) {
            if (algorithm->dialects().size() > 1 && std::ranges::count(known, dialect.name) == 0)
                known.push_back(dialect.name);
        }
    }
    if (std::ranges::count(known, name) == 0)
        throw std::invalid_argument("must be one of " + platform::joined(known));
    return name == "auto" ? "" : name;
}

void read_pools(const Section& file, const Flags& flags, const std::string& proxy, const std::string& folder,
                Config& config) {
    for (const auto& [flag, backups] :
         {std::pair{"-u", flags.backup_users.size()}, {"-p", flags.backup_passwords.size()}}) {
        if (backups > 0 && backups + 1 != flags.urls.size())
            throw Error(formatted("{}: give it once, or once for each -o", flag));
    }
    const auto sections =
        file.sections("pool", {"name", "url", "user", "password", "algo", "coin", "difficulty_factor",
                               "extranonce_subscribe", "redirect_hosts", "tls_ca_file", "tls_pin",
                               "personalization", "dialect", "vote", "address", "cookie_file"});
    if (sections.size() > max_pools) file.fail("pool", formatted("there may be {} pools at most", max_pools));
    for (const Section& section : sections) {
        pool::Settings pool = read_pool(section, folder);
        if (!pool.name.empty() && std::ranges::count(config.pools, pool.name, &pool::Settings::name) > 0) {
            section.fail("name", "another pool has this name");
        }
        if (flags.urls.empty()) {
            apply(flags, pool);
            try {
                follow_coin(pool, config);
            } catch (const std::invalid_argument& error) {
                section.fail("coin", formatted("{}; name the pool's with algo", error.what()));
            }
            if (pool.algorithm == nullptr) section.fail("algo", "is missing; name the pool's algorithm");
            if (pool.node && pool.algorithm->node_client() == nullptr) section.fail("url", no_solo(pool));
            if (lacks_login(pool)) {
                section.fail("user", pool.node
                                         ? "is missing; give the node's user and password, or its cookie_file"
                                         : "is missing; give your wallet or pool account");
            }
        }
        warn_of_keys_without_effect(pool, section, config);
        if (const std::string& path = pool.route.ca_file;
            flags.urls.empty() && !path.empty() && !platform::is_readable(path))
            config.missing_files.push_back({path, section.place("tls_ca_file") + ": cannot read " + path});
        config.pools.push_back(std::move(pool));
    }
    if (!flags.urls.empty()) config.pools = pools_from_flags(flags, config);

    for (size_t i = 0; i < config.pools.size(); ++i) {
        pool::Settings& pool = config.pools[i];
        const Section* section = flags.urls.empty() ? &sections[i] : nullptr;
        warn_of_placeholder(pool, section, flags, config);
        drop_needless_dialect(pool, section, config);
        if (pool.name.empty()) pool.name = pool.endpoint.authority();
        pool.user = with_rig_name(pool, config.rig_name, flags.worker.has_value());
        pool.route.proxy = proxy;
    }
}

}  // namespace adit::config
