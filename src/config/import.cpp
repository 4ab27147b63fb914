#include "config/import.hpp"

#include <set>

#include "config/ccminer_file.hpp"
#include "config/ccminer_options.hpp"
#include "config/gpu_sections.hpp"
#include "config/placeholder.hpp"
#include "config/toml_lines.hpp"
#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

std::string one_line(const std::string& text) {
    std::string line = platform::trimmed(text);
    if (std::ranges::any_of(line, [](unsigned char byte) { return byte < ' '; }))
        throw std::invalid_argument("holds a control character");
    return line;
}

struct ImportedPool {
    Flags flags;  ///< With one URL, or none for the top of a file that has only `pools`.
    std::string place;
    std::string algorithm_place;
    std::optional<std::string> name;
    bool disabled = false;

    void take_url(const std::string& text) {
        std::string url = with_scheme(one_line(text));
        const size_t host = url.find("://") + 3;
        if (const size_t at = url.rfind('@'); at != std::string::npos && at >= host) {
            const std::string login = url.substr(host, at - host);
            flags.user = login.substr(0, login.find(':'));
            if (flags.user != login) flags.password = login.substr(flags.user->size() + 1);
            url.erase(host, at + 1 - host);
        }
        parse_pool_url(url);
        flags.urls = {url};
    }
};

class Importer {
public:
    explicit Importer(const CcminerFile& file, std::string path) : path_(std::move(path)) {
        for (const CcminerSetting& setting : file.settings) {
            if (!take_for_pool(setting, top_) && !take_for_rig(setting)) take_option(setting, top_.flags, "");
        }
        if (!top_.flags.urls.empty()) pools_.push_back(top_);
        for (const auto& settings : file.pools) {
            ImportedPool pool{.flags = top_.flags, .algorithm_place = top_.algorithm_place};
            // As in ccminer, a pool without a login of its own has that of the one before.
            if (!pools_.empty()) {
                pool.flags.user = pools_.back().flags.user;
                pool.flags.password = pools_.back().flags.password;
            }
            for (const CcminerSetting& setting : settings) {
                if (!take_for_pool(setting, pool)) take_option(setting, pool.flags, "pool-");
            }
            pools_.push_back(std::move(pool));
        }
    }

    Imported result() && {
        const Flags& flags = top_.flags;
        std::string toml = "# Imported from ccminer's config.\n" + pool_sections();
        if (!devices_.empty()) {
            toml += formatted(
                "\n[rig]\ndevices = [{}]  # in PCI order, which ccminer's numbers may not be; see 'adit "
                "devices'\n",
                platform::joined({devices_.begin(), devices_.end()}));
        }
        toml += network_section(flags, flags.proxy) + gpu_sections(gpu_entries()) + api_section(flags);
        return {toml, std::move(warnings_)};
    }

private:
    void leave_out(const std::string& place, const std::string& why) {
        warnings_.push_back(place + ": " + why);
    }

    static bool take_for_pool(const CcminerSetting& setting, ImportedPool& pool) {
        const std::string& key = setting.key;
        if (key == "url") {
            setting.parsed([&](const std::string& url) { pool.take_url(url); });
            pool.place = setting.place;
        } else if (key == "user") {
            pool.flags.user = setting.parsed(one_line);
        } else if (key == "pass") {
            pool.flags.password = setting.value;
        } else if (key == "algo") {
            pool.flags.algorithm = setting.value;
            pool.algorithm_place = setting.place;
        } else if (key == "name" || key == "pool-name") {
            pool.name = setting.parsed(one_line);
        } else if (key == "disabled") {
            pool.disabled = setting.is_on();
        } else {
            return false;
        }
        return true;
    }

    bool take_for_rig(const CcminerSetting& setting) {
        const std::string& key = setting.key;
        const auto number = [&](double least, double most) {
            return setting.parsed(
                [&](const std::string& text) { return platform::parse_number(text, least, most); });
        };
        if (key == "proxy") {
            top_.flags.proxy = with_scheme(setting.parsed(one_line));
            parsed_flag(setting.place.c_str(), *top_.flags.proxy, parse_proxy_url);
        } else if (key == "diff-factor" || key == "diff") {
            top_.flags.difficulty_factor = number(1e-12, 1e12);
        } else if (key == "vote") {
            top_.flags.vote = static_cast<uint16_t>(number(0, pool::max_vote));
        } else if (key == "coinbase-addr") {
            top_.flags.address = setting.parsed(one_line);
        } else if (key == "devices") {
            take_devices(setting);
        } else if (key == "intensity" || key == "time-limit" || key == "shares-limit") {
            leave_out(setting.place, formatted("has no key here; give --{} to 'adit run'", key));
        } else if (key == "benchmark") {
            if (setting.is_on()) leave_out(setting.place, "has no key here; run 'adit bench'");
        } else {
            return false;
        }
        return true;
    }

    void take_devices(const CcminerSetting& setting) {
        for (const std::string& name : platform::split(setting.value, ',')) {
            if (name.empty() || name.size() > 2 ||
                name.find_first_not_of("0123456789") != std::string::npos) {
                devices_.clear();
                devices_known_ = false;
                return leave_out(setting.place,
                                 "is no list of numbers, so all cards will mine; set devices in [rig] from "
                                 "'adit devices'");
            }
            const std::string number = std::to_string(std::stoi(name));
            if (std::ranges::count(devices_, number) == 0) devices_.push_back(number);
        }
    }

    /// Inside `pools`, keys stand for the options that start with "pool-".
    void take_option(const CcminerSetting& setting, Flags& flags, const std::string& prefix) {
        const std::string name = setting.key == "userpass" ? setting.key : prefix + setting.key;
        const auto options = ccminer_options();
        const auto option = std::ranges::find(options, name, &CcminerOption::name);
        if (option == options.end()) return leave_out(setting.place, "is no option of ccminer 2.3");
        if (option->value_name == nullptr && !setting.is_on()) return;
        if (option->carry_over == nullptr) return leave_out(setting.place, option->warning());
        setting.parsed([&](const std::string& value) {
            option->carry_over(value, flags);
            if (flags.user) flags.user = one_line(*flags.user);
        });
    }

    std::string pool_sections() {
        if (pools_.size() > max_pools)
            throw Error(formatted("{}: there may be {} pools at most", path_, max_pools));
        std::string sections;
        std::optional<std::string> unknown_algorithm;
        for (ImportedPool& pool : pools_) {
            if (pool.disabled) {
                leave_out(pool.place, "this pool is disabled, and is left out");
                continue;
            }
            try {
                sections += toml_section("[[pool]]", pool_lines(pool));
            } catch (const std::invalid_argument& error) {
                unknown_algorithm = pool.algorithm_place + ": " + error.what();
                leave_out(pool.place, "this pool is left out, as adit lacks its algorithm");
            }
        }
        if (sections.empty() && unknown_algorithm) throw Error(*unknown_algorithm);
        if (sections.empty()) leave_out(path_, "has no pool; add a [[pool]] section, or give -o");
        return sections;
    }

    /// Throws std::invalid_argument for an unknown algorithm.
    std::string pool_lines(ImportedPool& pool) {
        Flags& flags = pool.flags;
        const algo::Algorithm* algorithm = flags.algorithm ? parse_algorithm(*flags.algorithm) : nullptr;
        if (algorithm == nullptr) leave_out(pool.place, "this pool has no algo; add one, or give -a");
        if (flags.user.value_or("").empty())
            leave_out(pool.place, "this pool has no user; add one, or give -u");
        if (pool.name && !names_.insert(*pool.name).second) {
            leave_out(pool.place, "this pool's name is left out, as another has it");
            pool.name.reset();
        }
        std::string lines = toml_line("name", pool.name) + toml_line("url", flags.urls.front()) +
                            toml_line("user", flags.user) + toml_line("password", flags.password);
        if (algorithm != nullptr) lines += toml_line("algo", std::string(algorithm->name));
        if (flags.vote) lines += toml_line("vote", *flags.vote);
        const bool is_node = parse_pool_url(flags.urls.front()).node_path.has_value();
        if (is_placeholder((is_node ? flags.address : flags.user).value_or("")))
            leave_out(pool.place, formatted("this pool's wallet {}", placeholder_warning));
        if (is_node) return lines + toml_line("address", flags.address);
        return lines + toml_line("difficulty_factor", flags.difficulty_factor) +
               (flags.no_extranonce ? "extranonce_subscribe = false\n" : "");
    }

    std::vector<GpuEntry> gpu_entries() {
        Flags flags = top_.flags;
        flags.devices = devices_;
        if (!devices_known_ && !flags.power_limits_w.empty()) {
            leave_out(path_ + ": plimit", "is left out with devices; set power_limit_w in [[gpu]]");
            flags.power_limits_w.clear();
        }
        return gpu_entries_of(flags, path_ + ": ", warnings_);
    }

    std::string path_;
    ImportedPool top_;
    std::vector<ImportedPool> pools_;
    std::set<std::string> names_;
    std::vector<std::string> devices_;
    bool devices_known_ = true;
    std::vector<std::string> warnings_;
};

}  // namespace

Imported import_ccminer(std::string_view text, const std::string& path) {
    return Importer(parse_ccminer_file(text, path), path).result();
}

}  // namespace adit::config
