#include "pool/stratum_messages.hpp"

#include <charconv>

#include "platform/version.hpp"
#include "pool/dialect.hpp"

namespace adit::pool::stratum {
namespace {

/// Bounds both the nesting and the number of containers, before any is built.
constexpr ptrdiff_t max_brackets = 200;

std::string line_of(const Json& message) {
    return json_text(message) + '\n';
}

std::string read_reason(const Json& message) {
    const Json& error = member(message, "error");
    for (const Json* words :
         {&error, &element(error, 1), &member(error, "message"), &member(message, "reject-reason")}) {
        if (!text(*words).empty()) return text(*words);
    }
    const Json& code = error.is_array() ? element(error, 0) : member(error, "code");
    return code.is_number() ? "error " + code.dump() : "no reason given";
}

Message read_reply(const Json& message, const Dialect& dialect) {
    const Json& result = member(message, "result");
    if (is_eth_proxy(dialect) && result.is_array()) return dialect.read_notify(result);
    const Json& id = member(message, "id");
    if (!id.is_number_unsigned()) return Garbage{"a message with neither a method nor an id"};
    Reply reply{.id = id.get<uint64_t>(),
                .success = result == true && member(message, "error").is_null(),
                .reason = read_reason(message),
                .subscription = {}};
    if (const auto extranonce = dialect.read_extranonce(element(result, 1), element(result, 2))) {
        reply.subscription = {*extranonce, dialect.read_resume_id(element(result, 0))};
    }
    return reply;
}

Message read_target(const Json& parameters, const Dialect& dialect) {
    const auto target = converted(element(parameters, 0), dialect.read_target);
    if (!target) return Garbage{"a target that is zero, or not 32 bytes of hex"};
    return SetTarget{*target};
}

Message read_set_extranonce(const Json& parameters, const Dialect& dialect) {
    const auto extranonce = dialect.read_extranonce(element(parameters, 0), element(parameters, 1));
    if (!extranonce) return Garbage{"a bad extranonce"};
    return SetExtranonce{*extranonce};
}

Message read_difficulty(const Json& parameters) {
    const Json& difficulty = element(parameters, 0);
    if (!difficulty.is_number() || difficulty.get<double>() <= 0)
        return Garbage{"a difficulty that is not a number above 0"};
    return SetDifficulty{difficulty.get<double>()};
}

Message read_reconnect(const Json& parameters) {
    const Json& host = element(parameters, 0);
    const Json& port = element(parameters, 1);
    const Json& wait = element(parameters, 2);
    Reconnect reconnect{.host = text(host), .port = 0, .wait_s = wait.is_number() ? wait.get<double>() : 0};

    // ckpool sends the port as a string.
    const std::string digits = port.is_number() ? port.dump() : text(port);
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, reconnect.port);
    const bool port_is_good = port.is_null() || (error == std::errc{} && stop == end);
    if (!port_is_good || !(host.is_null() || host.is_string()))
        return Garbage{"a redirect with a bad host or port"};
    return reconnect;
}

/// yiimp hangs up on an answer to a notification.
Message answer(const Json& id, std::string_view result) {
    if (id.is_null()) return Nothing{};
    return Question{line_of({{"id", id}, {"result", result}, {"error", nullptr}})};
}

/// Its pools take the rig's name, which follows a dot in the user, apart from the address.
std::string eth_proxy_request(uint64_t id, std::string_view method,
                              const std::vector<std::string>& parameters, const std::string& user) {
    constexpr size_t longest_name = 8;
    Json message = {{"id", id}, {"jsonrpc", "2.0"}, {"method", method}, {"params", parameters}};
    if (const size_t dot = user.find('.'); dot != std::string::npos)
        message["worker"] = user.substr(dot + 1, longest_name);
    return line_of(message);
}

}  // namespace

const Dialect& dialect_of(const algo::Algorithm& algorithm, EtchashDialect choice) {
    if (algorithm.dag == nullptr) return algorithm.is_equihash() ? zip301_dialect : bitcoin_dialect;
    if (algorithm.dag->has_programs()) return kawpow_dialect;
    return choice == EtchashDialect::eth_proxy ? eth_proxy_dialect : ethereum_dialect;
}

bool is_eth_proxy(const Dialect& dialect) {
    return &dialect == &eth_proxy_dialect;
}

Message parse(std::string_view line, const Dialect& dialect) {
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) return Nothing{};
    if (std::ranges::count(line, '[') + std::ranges::count(line, '{') > max_brackets) {
        return Garbage{"a line with more than 200 brackets"};
    }
    const Json message = Json::parse(line, nullptr, false);
    if (!message.is_object()) return Garbage{"a line that is not a JSON object"};
    if (member(message, "method").is_null()) return read_reply(message, dialect);

    const std::string method = text(member(message, "method"));
    const Json& parameters = member(message, "params");
    if (method == "mining.notify") return dialect.read_notify(parameters);
    if (method == "mining.set_target" && dialect.read_target != nullptr)
        return read_target(parameters, dialect);
    if (method == "mining.set_difficulty") return read_difficulty(parameters);
    if (method == "mining.set_extranonce") return read_set_extranonce(parameters, dialect);
    if (method == "client.reconnect") return read_reconnect(parameters);
    if (method == "client.show_message") return ShowMessage{text(element(parameters, 0))};
    if (method == "client.get_version") return answer(member(message, "id"), agent);
    if (method == "mining.ping") return answer(member(message, "id"), "pong");
    return Garbage{"a call that adit does not know"};
}

std::string request(uint64_t id, std::string_view method, const std::vector<std::string>& parameters) {
    return line_of({{"id", id}, {"method", method}, {"params", parameters}});
}

std::string subscribe(uint64_t id, const Dialect& dialect, const platform::Endpoint& endpoint,
                      const std::string& resume_id) {
    const Json parameters = dialect.subscribe_parameters(endpoint, resume_id);
    return line_of({{"id", id}, {"method", "mining.subscribe"}, {"params", parameters}});
}

std::string log_in(uint64_t id, const Dialect& dialect, const std::string& user,
                   const std::string& password) {
    if (!is_eth_proxy(dialect)) return request(id, "mining.authorize", {user, password});
    return eth_proxy_request(id, "eth_submitLogin", {user.substr(0, user.find('.')), password}, user);
}

std::string submit(uint64_t id, const Dialect& dialect, const std::string& user, const Share& share) {
    const std::vector<std::string> parameters = dialect.submit_parameters(user, share);
    return is_eth_proxy(dialect) ? eth_proxy_request(id, "eth_submitWork", parameters, user)
                                 : request(id, "mining.submit", parameters);
}

}  // namespace adit::pool::stratum
