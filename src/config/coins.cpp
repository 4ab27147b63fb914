#include "config/coins.hpp"

#include "platform/text.hpp"

namespace adit::config {
namespace {

constexpr size_t max_tag_length = 32;

constexpr Coin all_coins[] = {
    {"QTC", "QUANTUS,QUAN", "quantus"},
    {"XTM", "TARI,XTMC29", "cuckaroo29"},
    {"ERG", "ERGO", "autolykos2"},
    {"CFX", "CONFLUX", "octopus"},
    {"IRON", "IRONFISH", "fishhash"},
    {"KLS", "KARLSEN", "karlsenhashv2"},
    {"XEL", "XELIS", "xelishash3"},

    {"RVN", "RAVENCOIN,RAVEN", "kawpow"},
    {"NEOX", "NEOXA", "kawpow"},
    {"SATOX", "SATOXCOIN", "kawpow"},
    {"QUAI", "", "quai"},
    {"XNA", "NEURAI", "neurai"},
    {"FIRO", "", "firopow"},
    {"EVR", "EVRMORE", "evrprogpow"},
    {"MEWC", "MEOWCOIN", "meowpow"},
    {"ZANO", "", "progpowz"},

    {"ETC", "ETHEREUMCLASSIC", "etchash"},
    {"ETHW", "ETHEREUMPOW", "ethw"},
    {"OCTA", "OCTASPACE", "octaspace"},
    {"CLO", "CALLISTO", "ethash"},
    {"XPB", "", "ethash"},

    {"BTG", "BITCOINGOLD", "equihash_144_5", "BgoldPoW"},
    {"BTCZ", "BITCOINZ", "equihash_144_5", "BitcoinZ"},
    {"XSG", "SNOWGEM", "equihash_144_5", "sngemPoW"},
    {"SAFE", "SAFECOIN", "equihash_144_5", "Safecoin"},
    {"ZER", "ZERO", "equihash_192_7", "ZERO_PoW"},
    {"ZCL", "ZCLASSIC", "equihash_192_7", "ZcashPoW"},
    {"YEC", "YCASH", "equihash_192_7", "ZcashPoW"},
    {"ZEC", "ZCASH", "equihash_200_9", "ZcashPoW"},
    {"ARRR", "PIRATECHAIN", "equihash_200_9", "ZcashPoW"},

    {"QRK", "QUARK", "quark"},
    {"ANI", "ANIMECOIN", "anime"},
    {"XDN", "DIGITALNOTE", "bmw512"},
    {"BTC", "BITCOIN", "sha256d"},
    {"HVC", "HEAVYCOIN", "heavy"},
    {"MNR", "MJOLLNIRCOIN", "mjollnir"},
    {"GRLC", "GARLICOIN", "allium"},
    {"GST", "GOSTCOIN", "gostcoin"},
    {"DASH", "", "x11"},
    {"LTC", "LITECOIN", "scrypt"},
    {"DOGE", "DOGECOIN", "scrypt"},
    {"DGB", "DIGIBYTE", "sha256d"},
    {"DGB", "", "scrypt"},
};

bool shares_kernel(const Coin& coin, const algo::Algorithm& algorithm) {
    return algo::find(coin.algorithm).kernel == algorithm.kernel;
}

/// As for a test network, or for one kind of pool. It says more than a coin does.
bool is_special_variant(const algo::Algorithm& algorithm) {
    return algorithm.name != algorithm.kernel &&
           std::ranges::count(all_coins, algorithm.name, &Coin::algorithm) == 0;
}

}  // namespace

std::span<const Coin> known_coins() {
    return all_coins;
}

std::string parse_coin(const std::string& text) {
    std::string tag = platform::trimmed(text);
    std::string name;
    for (char& letter : tag) {
        letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0) name += letter;
    }
    if (tag.find('+') != std::string::npos)
        throw std::invalid_argument("names two coins, and adit does no dual mining; give one");
    for (const Coin& coin : all_coins) {
        if (!name.empty() && std::ranges::count(platform::split(coin.names, ','), name) > 0)
            return std::string(coin.tag);
    }
    if (tag.size() > max_tag_length ||
        tag.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.") != std::string::npos) {
        throw std::invalid_argument(
            formatted("must be a coin's tag, such as RVN, of {} letters and digits at most", max_tag_length));
    }
    return tag;
}

Conventions conventions_of(std::string_view tag, const algo::Algorithm* algorithm) {
    std::vector<std::string_view> choices;
    Conventions implied;
    for (const Coin& coin : all_coins) {
        if (coin.tag != tag || (algorithm != nullptr && !shares_kernel(coin, *algorithm))) continue;
        choices.push_back(coin.algorithm);
        implied = {&algo::find(coin.algorithm), coin.personalization};
    }
    if (algorithm != nullptr && is_special_variant(*algorithm)) return {algorithm};
    if (choices.size() == 1) return implied;
    if (algorithm != nullptr || tag.empty()) return {algorithm};
    if (choices.empty())
        throw std::invalid_argument(formatted("adit does not know the algorithm of {}", tag));
    throw std::invalid_argument(formatted("{} has several algorithms ({})", tag, platform::joined(choices)));
}

bool is_mined_otherwise(std::string_view tag, const algo::Algorithm& algorithm) {
    const auto is_mined_so = [&](const Coin& coin) {
        return coin.tag == tag && shares_kernel(coin, algorithm);
    };
    return std::ranges::count(all_coins, tag, &Coin::tag) > 0 && std::ranges::none_of(all_coins, is_mined_so);
}

}  // namespace adit::config
