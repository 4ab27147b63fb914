#include "config/other_senses.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "config/coins.hpp"
#include "platform/text.hpp"

namespace adit::config {
namespace {

constexpr double most_intensity = 31;
constexpr double most_threads = 39;  ///< More is a temperature.

bool is_all_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// A pool's URL, or HOST:PORT with a dot in the host.
bool looks_like_pool(const std::string& value) {
    const std::string text = platform::lower_case(platform::trimmed(value));
    const size_t colon = text.rfind(':');
    if (colon == std::string::npos || !is_all_digits(text.substr(colon + 1)) || text.size() - colon > 6)
        return false;
    const std::string host = text.substr(0, colon);
    if (host == "localhost" || host.find("://") != std::string::npos) return true;
    return host.find('.') != std::string::npos &&
           host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") == std::string::npos;
}

bool has_item_above(const LineFlag& flag, double most) {
    return std::ranges::any_of(flag.items(), [most](const std::string& item) {
        return is_all_digits(item) && std::strtod(item.c_str(), nullptr) > most;
    });
}

bool names_known_coin(const std::string& value) {
    try {
        return platform::lower_case(value).starts_with("auto1") ||
               std::ranges::count(known_coins(), parse_coin(value), &Coin::tag) > 0;
    } catch (const std::invalid_argument&) {
        return false;
    }
}

/// Whether a line for ccminer could not have it.
bool is_other_miners_flag(const LineFlag& flag) {
    static const std::set<std::string_view> in_ccminer = {
        "-a", "--algo", "-o", "--url", "-u", "--user", "-p", "--pass", "-w", "--worker", "-d", "--devices"};
    return flag.role != FlagRole::unlisted && !in_ccminer.contains(flag.name);
}

/// Empty if the flag may well be meant as adit takes it.
std::string_view other_sense(const LineFlag& flag, const LineFlags& flags, bool is_for_other_miner) {
    const auto has = [&](std::string_view name) {
        return std::ranges::count(flags, name, &LineFlag::name) > 0;
    };
    const std::string& name = flag.name;
    const std::string value = platform::trimmed(flag.value());
    const bool is_switch = value == "0" || value == "1";
    std::error_code ignored;

    if (name == "-p" && !has("-o") && !has("--url") && !has("--server") &&
        (looks_like_pool(value) || (has("--port") && !has("--pool") && !has("-s"))))
        return "is the password here, and the pool in lolMiner; write --pool for a pool, or --pass";
    if (name == "-s" && value.find_first_not_of("0123456789") != std::string::npos)
        return "is ccminer's scan time here, and the pool in GMiner; write --server";
    if (name == "-n" && is_all_digits(value))
        return "lists the cards here, and is the port in GMiner; write --port";
    if (name == "-c" && !std::filesystem::exists(value, ignored)) {
        if (is_switch)
            return "is the config file here, and the colours in GMiner; write --color, or leave it out";
        if (names_known_coin(value)) return "is the config file here, and the coin in lolMiner; write --coin";
    }
    if (name == "-w" && is_switch && (has("--server") || has("-s")))
        return "is the rig's name here, and the watchdog in GMiner; write --watchdog, or --worker";
    if (name == "-t" && has_item_above(flag, most_threads) && !has("--wallet"))
        return "is ccminer's threads here, and the temperature limit in GMiner; write --templimit";
    if (name == "-l" && looks_like_pool(value))
        return "is ccminer's launch config here, and the pool in some miners; write --server";
    if (name == "-l" &&
        (value.find_first_of("./\\") != std::string::npos || value.find("log") != std::string::npos))
        return "is ccminer's launch config here, and the log in T-Rex, GMiner and Rigel; write --log-file";
    if ((name == "-i" || name == "--intensity") && has_item_above(flag, most_intensity))
        return "must be a number from 0 to 31, for batches of 2^N nonces; leave out GMiner's or miniZ's "
               "percent";
    if (name == "-v" && flag.values.empty())
        return "is heavy's vote here, and the version in lolMiner and GMiner; run 'adit --version'";
    if (name == "-P" && value.find("://") != std::string::npos)
        return "is ccminer's protocol dump here, and the pool in ethminer; write --url";
    if (name == "--benchmark" && !value.empty()) return "takes no value here; run 'adit bench -a ALGO'";
    if (name == "--diff-factor" && has("--wallet"))
        return "divides the difficulty here, and multiplies it in SRBMiner; write --diff-multiplier";
    if (name == "--proxy" && is_for_other_miner && !value.empty() && value.find("://") == std::string::npos)
        return "is an HTTP proxy here if it has no scheme, and SOCKS5 in other miners; write --socks5, or "
               "put "
               "socks5h:// or http:// before it";
    return "";
}

}  // namespace

void refuse_other_senses(const LineFlags& flags, bool is_for_other_miner, TranslatedLine& line) {
    is_for_other_miner = is_for_other_miner || std::ranges::any_of(flags, is_other_miners_flag);
    for (const LineFlag& flag : flags) {
        if (const std::string_view sense = other_sense(flag, flags, is_for_other_miner); !sense.empty())
            line.refuse(flag.name, sense);
    }
}

}  // namespace adit::config
