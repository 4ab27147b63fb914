#include "config/placeholder.hpp"

#include <algorithm>

#include "platform/text.hpp"

namespace adit::config {
namespace {

using WordList = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, WordList words) {
    return std::ranges::count(words, word) > 0;
}

/// As in "YourRvnAddress", "insert_your_wallet" and "ergo-wallet-here".
bool asks_for_wallet(std::string plain) {
    const bool says_here = plain.ends_with("here");
    if (says_here) plain.resize(plain.size() - 4);
    const auto starts = [&](WordList words) {
        return std::ranges::any_of(words, [&](std::string_view word) { return plain.starts_with(word); });
    };
    const auto ends = [&](WordList words) {
        return std::ranges::any_of(words, [&](std::string_view word) { return plain.ends_with(word); });
    };
    if (ends({"walletaddress", "walletaddr"})) return true;
    return (says_here || starts({"your", "insert", "enteryour", "putyour", "pasteyour", "replace"})) &&
           ends({"wallet", "address", "addr", "account", "accountname", "username", "login"});
}

/// As in "WALLET" and "RVN_ADDRESS".
bool is_variable_name(std::string account) {
    if (account.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_- ") != std::string::npos)
        return false;
    std::ranges::replace_if(
        account, [](char letter) { return letter == '-' || letter == ' '; }, '_');
    return account.starts_with("YOUR_") || is_among(account, {"WAL", "ACCOUNT", "LOGIN", "USERNAME"}) ||
           is_among(account.substr(account.rfind('_') + 1), {"WALLET", "ADDRESS", "ADDR"});
}

}  // namespace

bool is_placeholder(std::string_view user) {
    // The rig's name follows the wallet, and a coin's or a chain's name may lead it.
    const size_t end = std::min(user.find_first_of("./+#"), user.size());
    std::string account(user.substr(0, end));
    if (const size_t mark = platform::lower_case(account).find("{rig}"); mark != std::string::npos)
        account.replace(mark, 5, "rig");
    if (account.find_first_of("<>[]{}%$") != std::string::npos) return true;
    if (user.substr(end).starts_with("...") || account.find("\u2026") != std::string::npos) return true;
    account.erase(0, account.rfind(':') + 1);
    // A script's variable was not set.
    if (account.empty()) return !user.empty();

    if (account.starts_with("0x")) account.erase(0, 2);
    const std::string plain = platform::letters_and_digits(account);
    if (plain.size() >= 6 &&
        is_among(plain, {std::string(plain.size(), 'x'), std::string(plain.size(), '0')}))
        return true;
    const bool has_example_rig =
        is_among(platform::letters_and_digits(user.substr(end)), {"worker", "workername", "rigname"});
    return asks_for_wallet(plain) || is_variable_name(account) ||
           (has_example_rig && is_among(plain, {"wallet", "address", "username"}));
}

}  // namespace adit::config
