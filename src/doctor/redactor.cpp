#include "doctor/redactor.hpp"

#include "platform/text.hpp"

namespace adit::doctor {
namespace {

/// Wallets and tokens have more letters and digits in a row than this, and the miner's words have fewer.
constexpr size_t longest_plain_word = 19;

bool looks_secret(const std::string& word) {
    size_t run = 0;
    for (const unsigned char letter : word) {
        run = std::isalnum(letter) != 0 ? run + 1 : 0;
        if (run > longest_plain_word) return true;
    }
    return word.find("://") != std::string::npos || word.find('@') != std::string::npos;
}

/// From the mark at `first`, if there is one, to the last like it.
void hide_quotation(std::string& text, size_t first) {
    if (first == std::string::npos) return;
    const size_t last = text.rfind(text[first]);
    text.replace(first, last > first ? last - first + 1 : std::string::npos, "***");
}

}  // namespace

Redactor::Redactor(const Facts& facts) {
    if (facts.miner.status) {
        for (const rig::PoolSnapshot& pool : facts.miner.status->pools) add(pool.user);
    }
    if (!facts.config) return;
    for (const pool::Settings& pool : facts.config->pools) {
        secrets_.emplace_back(pool.user, pool.password, pool.node ? pool.node->path : "");
        add(pool.user);
        add(pool.route.proxy);
        if (pool.node) add(pool.node->address);
    }
    for (const config::AlertTarget& target : facts.config->alerts.targets) add(target.url.whole);
    for (const auto& source : {facts.config->profit.source, facts.config->profit.btc_source}) {
        if (source && source->url) add(source->url->whole);
    }
}

std::string Redactor::redacted(const std::string& text) const {
    std::string rest = text;
    for (const std::string_view lead : {"the reset failed: ", "no reboot: ", "cannot mine at "}) {
        if (const size_t at = rest.find(lead); at != std::string::npos)
            rest = rest.substr(0, at + lead.size()) + "***";
    }
    hide_quotation(rest, rest.find('"'));
    // The miner quotes its own commands too.
    size_t first = rest.find(" '");
    while (first != std::string::npos && rest.compare(first, 7, " 'adit ") == 0)
        first = rest.find(" '", first + 1);
    if (first != std::string::npos) hide_quotation(rest, first + 1);

    std::string shown;
    for (const std::string& word : platform::split(rest, ' '))
        shown += (shown.empty() ? "" : " ") + (looks_secret(word) ? "***" : word);
    for (const pool::Secrets& secrets : secrets_) shown = secrets.hidden(shown);
    return shown;
}

}  // namespace adit::doctor
