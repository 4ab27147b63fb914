#include "config/line_pools.hpp"

#include <algorithm>
#include <map>

#include "config/line_address.hpp"
#include "config/pools.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

/// One value of a flag that may be given for each pool.
struct PoolValue {
    const LineFlag* flag;
    std::string text;
    size_t pools_before;
};

using ValueForEach = std::vector<std::optional<PoolValue>>;

bool parse_tls_switch(const std::string& word) {
    if (word == "1" || word == "on" || word == "true" || word == "yes") return true;
    if (!means_off(word)) throw std::invalid_argument("must be on or off");
    return false;
}

/// With the words of GMiner, lolMiner and SRBMiner.
std::string parse_dialect_word(const std::string& word) {
    if (word == "proxy" || word == "ethproxy" || word == "0") return "eth_proxy";
    if (word == "stratum" || word == "ethv1" || word == "1" || word == "2") return "ethereum_stratum";
    return parse_dialect(word);
}

/// SRBMiner's lists of passwords have ! between them, and # before a ! or a ; that belongs to one.
std::vector<std::string> split_passwords(const std::string& text) {
    std::vector<std::string> passwords(1);
    for (size_t i = 0; i < text.size(); ++i) {
        if (text.compare(i, 2, "#!") == 0 || text.compare(i, 2, "#;") == 0) {
            passwords.back() += text[++i];
        } else if (text[i] == '!') {
            passwords.emplace_back();
        } else {
            passwords.back() += text[i];
        }
    }
    return passwords;
}

class PoolTranslator {
public:
    PoolTranslator(const LineFlags& flags, TranslatedLine& line) : flags_(flags), line_(line) {}

    void translate() {
        read_addresses();
        if (is_dual_) return;
        for (const LineFlag& flag : flags_)
            if (flag.role == FlagRole::password) line_.secrets.push_back(flag.value());
        add_worker();
        if (pools_.empty()) return add_for_the_file();

        for_each_pool(FlagRole::port,
                      [](LineAddress& pool, const std::string& port) { pool.set_port(port); });
        // A URL that asks for TLS keeps it.
        for_each_pool(FlagRole::tls, [](LineAddress& pool, const std::string& word) {
            pool.tls = parse_tls_switch(word) || pool.tls;
        });
        for_each_pool(FlagRole::dialect, [](LineAddress& pool, const std::string& word) {
            pool.set_dialect(parse_dialect_word(word));
        });
        for (const LineAddress& pool : pools_) line_.add("--url", pool.url());
        add_logins(FlagRole::user, &LineAddress::user, "--user");
        add_logins(FlagRole::password, &LineAddress::password, "--pass");
    }

private:
    bool has(FlagRole role) const { return std::ranges::count(flags_, role, &LineFlag::role) > 0; }
    bool has(std::string_view name) const { return std::ranges::count(flags_, name, &LineFlag::name) > 0; }

    void read_addresses() {
        std::map<int, const LineFlag*> numbered;
        for (const LineFlag& flag : flags_) {
            pools_before_.push_back(pools_.size());
            if (flag.role != FlagRole::pool) continue;
            if (flag.backup == 0) read_address(flag);
            if (flag.backup > 0 && !numbered.emplace(flag.backup, &flag).second)
                throw Error(flag.name + ": is given twice");
        }
        numbers_.resize(pools_.size());
        plain_pools_ = pools_.size();
        for (const auto& [number, flag] : numbered) {
            if (plain_pools_ == 0) throw Error(flag->name + ": is a backup pool; give the main one with -o");
            read_address(*flag);
            numbers_.resize(pools_.size(), number);
        }
        if (pools_.size() > max_pools) throw Error(formatted("-o: there may be {} pools at most", max_pools));
    }

    void read_address(const LineFlag& flag) {
        const std::string typed = platform::trimmed(flag.value());
        const std::string text = without_first_index(typed);
        has_indexes_ = has_indexes_ || text != typed;
        const LineAddress whole(text);
        // A node's path may hold a key. It is hidden as part of its URL, unless that is no longer as it was
        // typed.
        const bool has_path = whole.is_node() && whole.rest.find_first_of("/?") != std::string::npos;
        const bool may_change = whole.url() != flag.value() || has(FlagRole::tls) || has(FlagRole::port);
        if (whole.password || (has_path && may_change)) line_.secrets.push_back(flag.value());

        if (text.find("://") == std::string::npos && (has("--coinbase-addr") || has("--cookie-file")))
            throw Error(flag.name + ": a node's address starts with http:// or https://");

        const bool may_be_list = !whole.is_node() && !whole.user;
        if (text.starts_with("[2]") || text.starts_with("[3]") ||
            (may_be_list && text.find(';') != std::string::npos)) {
            is_dual_ = true;
            return line_.refuse(flag.name, formatted("a pool for a second algorithm {}", no_dual_mining));
        }
        const std::vector<std::string> list = may_be_list ? platform::split(text, ',') : std::vector{text};
        has_list_ = has_list_ || list.size() > 1;
        for (const std::string& each : list) pools_.emplace_back(each);
    }

    /// A login may hold any character, so it is a list only beside a list of as many pools.
    std::vector<std::string> texts_of(const LineFlag& flag) const {
        if (flag.role == FlagRole::tls && flag.items().empty()) return {"on"};
        if (flag.role == FlagRole::tls || flag.role == FlagRole::dialect) return flag.items();

        const std::string text = has_indexes_ ? without_first_index(flag.value()) : flag.value();
        const bool is_password = flag.role == FlagRole::password;
        std::vector<std::string> list = is_password ? split_passwords(text) : platform::split(text, ',');
        const bool has_escapes = is_password && has("--wallet");
        if (list.size() == 1 ? has_escapes : has_list_ && list.size() == plain_pools_) return list;
        return {text};
    }

    /// Without those of numbered flags.
    std::vector<PoolValue> values_of(FlagRole role) const {
        std::vector<PoolValue> values;
        for (size_t i = 0; i < flags_.size(); ++i) {
            if (flags_[i].role != role || flags_[i].backup > 0) continue;
            for (const std::string& text : texts_of(flags_[i]))
                values.push_back({&flags_[i], text, pools_before_[i]});
        }
        return values;
    }

    /// One value is for all pools, and as many values as pools are for one each. Any others are for the pool
    /// that they follow, and so is a port, a switch for TLS or a dialect that stands between two pools.
    ValueForEach spread(FlagRole role) const {
        const std::vector<PoolValue> values = values_of(role);
        ValueForEach each(pools_.size());
        const bool is_login = role == FlagRole::user || role == FlagRole::password;
        if (values.size() == 1 && (is_login || values[0].pools_before % plain_pools_ == 0)) {
            std::ranges::fill(each, values[0]);
        } else if (values.size() == plain_pools_ || values.size() == pools_.size()) {
            std::ranges::copy(values, each.begin());
        } else {
            for (const PoolValue& value : values) {
                if (value.pools_before == 0 || each[value.pools_before - 1])
                    throw Error(value.flag->name + ": give it once, or once for each -o");
                each[value.pools_before - 1] = value;
            }
        }
        for (const LineFlag& flag : flags_) {
            if (flag.role != role || flag.backup == 0) continue;
            const auto pool = std::ranges::find(numbers_, flag.backup);
            if (pool == numbers_.end())
                throw Error(formatted("{}: there is no -o{}", flag.name, flag.backup));
            each[static_cast<size_t>(pool - numbers_.begin())] = PoolValue{&flag, flag.value(), 0};
        }
        return each;
    }

    template <class Set>
    void for_each_pool(FlagRole role, Set set) {
        const ValueForEach each = spread(role);
        for (size_t i = 0; i < pools_.size(); ++i) {
            if (!each[i]) continue;
            parsed_flag(each[i]->flag->name.c_str(), each[i]->text,
                        [&](const std::string& text) { set(pools_[i], text); });
        }
    }

    void add_logins(FlagRole role, std::optional<std::string> LineAddress::*in_address,
                    const char* own_flag) {
        const ValueForEach each = spread(role);
        // Then the flag is for those that have none in their addresses.
        const bool some_lack_one = !std::ranges::all_of(
            pools_, [&](const LineAddress& pool) { return (pool.*in_address).has_value(); });
        std::vector<std::optional<std::string>> logins;
        for (size_t i = 0; i < pools_.size(); ++i) {
            const std::optional<std::string>& own = pools_[i].*in_address;
            if (own && each[i] && *own != each[i]->text && !some_lack_one)
                throw Error(each[i]->flag->name +
                            ": differs from what stands before the @ in the pool's address");
            logins.push_back(own || !each[i] ? own : each[i]->text);
        }
        if (std::ranges::count(logins, logins.front()) == std::ssize(logins)) {
            if (logins.front()) line_.add(own_flag, *logins.front());
            return;
        }
        for (size_t i = 0; i < logins.size(); ++i) {
            if (!logins[i] && role == FlagRole::user)
                throw Error(formatted("-u: give it once, or once for each -o; pool {} has no user", i + 1));
            line_.add(own_flag, logins[i].value_or(pool::Settings{}.password));
        }
    }

    void add_worker() {
        const std::vector<PoolValue> names = values_of(FlagRole::worker);
        if (names.empty()) return;
        line_.add("--worker", names.front().text);
        if (std::ranges::count(names, names.front().text, &PoolValue::text) != std::ssize(names))
            line_.warnings.push_back(names.back().flag->name +
                                     ": a rig has one name, so the first is for all pools");
    }

    void add_for_the_file() {
        for (const LineFlag& flag : flags_) {
            if (flag.backup > 0) throw Error(formatted("{}: there is no -o{}", flag.name, flag.backup));
            if (flag.role == FlagRole::port)
                throw Error(flag.name + ": is a pool's port; give its host with --server");
            if (flag.role == FlagRole::user) line_.add("--user", flag.value());
            if (flag.role == FlagRole::password) line_.add("--pass", flag.value());
        }
        const auto only_value = [&](FlagRole role, auto parse) {
            const std::vector<PoolValue> values = values_of(role);
            if (values.size() > 1) throw Error(values[0].flag->name + ": give it once, or once for each -o");
            return values.empty() ? decltype(parse("")){}
                                  : parsed_flag(values[0].flag->name.c_str(), values[0].text, parse);
        };
        if (only_value(FlagRole::tls, parse_tls_switch)) line_.arguments.emplace_back("--tls");
        if (const std::string dialect = only_value(FlagRole::dialect, parse_dialect_word); !dialect.empty())
            line_.add("--dialect", dialect);
    }

    const LineFlags& flags_;
    TranslatedLine& line_;
    std::vector<LineAddress> pools_;    ///< The plain ones, and then those of -o1, -o2 and so on.
    std::vector<int> numbers_;          ///< Of each pool; 0 for a plain one.
    std::vector<size_t> pools_before_;  ///< The plain ones before each flag.
    size_t plain_pools_ = 0;
    bool has_list_ = false;
    bool has_indexes_ = false;
    bool is_dual_ = false;
};

}  // namespace

void translate_pools(const LineFlags& flags, TranslatedLine& line) {
    try {
        PoolTranslator(flags, line).translate();
    } catch (const Error& error) {
        line.refusals.emplace_back(error.what());
    }
}

std::string without_first_index(const std::string& value) {
    return value.starts_with("[1]") ? value.substr(3) : value;
}

}  // namespace adit::config
