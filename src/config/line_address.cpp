#include "config/line_address.hpp"

#include <set>

#include "platform/text.hpp"

namespace adit::config {
namespace {

/// Where the password starts in USER:PASSWORD. Some wallets have a colon of their own, after the chain's
/// name, and some pools take one after "solo".
size_t password_colon(const std::string& login) {
    static const std::set<std::string> prefixes = {"cfx", "cfxtest", "karlsen", "karlsentest",
                                                   "xel", "xet",     "solo"};
    size_t start = 0;
    size_t colon = 0;
    while ((colon = login.find(':', start)) != std::string::npos &&
           prefixes.contains(platform::lower_case(login.substr(start, colon - start))))
        start = colon + 1;
    return colon;
}

}  // namespace

LineAddress::LineAddress(std::string text) : rest(std::move(text)) {
    const size_t end = rest.find("://");
    if (end != std::string::npos && end < rest.find('@')) {
        const std::string scheme = platform::lower_case(rest.substr(0, end));
        rest.erase(0, end + 3);
        // miniZ has ssl://, and ssl+stratum2:// too.
        std::string named;
        for (const std::string& part : platform::split(scheme, '+')) {
            if (part == "ssl" || part == "tls") {
                tls = true;
            } else if (part != "tcp") {
                named += named.empty() ? part : '+' + part;
            }
        }
        tls = tls || named == "https";
        if (!named.empty()) protocol = named == "https" ? "http" : named;
    }
    const size_t at = rest.rfind('@');
    if (is_node() || at == std::string::npos) return;

    const std::string login = rest.substr(0, at);
    rest.erase(0, at + 1);
    const size_t colon = password_colon(login);
    if (colon != std::string::npos) password = login.substr(colon + 1);
    user = login.substr(0, colon);
    // Some pools take a mail address after the wallet.
    if (const size_t escaped = user->find("%40"); escaped != std::string::npos)
        user->replace(escaped, 3, "@");
}

void LineAddress::set_port(const std::string& port) {
    const std::string digits = std::to_string(platform::parse_number(port, 1, 65535));
    const size_t host_end = std::min(rest.find('/'), rest.size());
    const size_t colon = rest.find(':', rest.starts_with('[') ? rest.find(']') : 0);
    if (colon >= host_end) {
        rest.insert(host_end, ':' + digits);
    } else if (rest.substr(colon + 1, host_end - colon - 1) != digits) {
        throw std::invalid_argument("differs from the port in the pool's address");
    }
}

void LineAddress::set_dialect(const std::string& dialect) {
    if (dialect.empty() || is_node()) return;
    const std::string wanted = dialect == "eth_proxy" ? "ethproxy" : "ethstratum";
    if (protocol == "stratum") protocol = wanted;
    if ((protocol == "stratum2" ? "ethstratum" : protocol) != wanted)
        throw std::invalid_argument("differs from what the pool's URL asks for");
}

std::string LineAddress::url() const {
    if (is_node()) return (tls ? "https://" : "http://") + rest;
    return protocol + (tls ? "+ssl://" : "+tcp://") + rest;
}

}  // namespace adit::config
