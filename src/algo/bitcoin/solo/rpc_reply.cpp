#include "algo/bitcoin/solo/rpc_reply.hpp"

#include "platform/format.hpp"
#include "platform/text.hpp"

namespace adit::algo::bitcoin::solo {
namespace {

/// Bounds the nesting and the number of values, before any is built.
constexpr ptrdiff_t max_separators = 1'000'000;

Fault::Kind kind_of(const Json& code) {
    switch (code.is_number_integer() ? code.get<int64_t>() : 0) {
        case -9:   // no peers
        case -10:  // syncing
        case -28:  // starting
            return Fault::Kind::away;
        case -32601: return Fault::Kind::unknown_method;
        case -3:      // wrong type
        case -5:      // bad address
        case -8:      // bad parameter, such as a missing rule
        case -32602:  // bad parameters
            return Fault::Kind::refusal;
        default: return Fault::Kind::error;
    }
}

}  // namespace

Json read_result(std::string_view method, long http_status, const std::string& body, const Secrets& secrets) {
    const auto page = [&] {
        const std::string words = platform::trimmed(body.substr(0, 1000));
        return formatted("HTTP {}{}", http_status, words.empty() ? "" : " " + secrets.quoted(words));
    };
    if (http_status == 401) throw Fault{Fault::Kind::login, "it refused the login: " + page()};
    if (http_status == 403) throw Fault{Fault::Kind::login, "it does not let this rig in: " + page()};
    if (std::ranges::count_if(body, [](char c) { return c == ',' || c == '[' || c == '{'; }) > max_separators)
        throw Fault{Fault::Kind::error, "its answer has more than a million values"};

    Json reply = Json::parse(body, nullptr, false);
    if (const Json& error = member(reply, "error"); !error.is_null()) {
        const std::string words = error.is_string() ? text(error) : text(member(error, "message"));
        throw Fault{kind_of(member(error, "code")),
                    formatted("{} fails with {}", method, secrets.quoted(words))};
    }
    if (!reply.contains("result")) {
        const bool wrong_place =
            http_status >= 300 && http_status < 500 && http_status != 408 && http_status != 429;
        throw Fault{wrong_place ? Fault::Kind::refusal : Fault::Kind::away,
                    "its answer is not a node's: " + page()};
    }
    return std::move(reply["result"]);
}

}  // namespace adit::algo::bitcoin::solo
