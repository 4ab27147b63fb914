#include "pool/dialect.hpp"

#include "platform/version.hpp"
#include "pool/quirks.hpp"

namespace adit::pool {

std::string read_job_id(const Json& id) {
    constexpr size_t max_bytes = 256;
    if (!id.is_string() || text(id).size() > max_bytes) throw BadMessage{"a job with a bad id"};
    return text(id);
}

bool read_clean_flag(const Json& flag) {
    return or_ignore(quirks::clean_flag(flag), "a job whose clean flag is neither true nor false");
}

Reply Reply::from_json_rpc(const Json& message) {
    const Json& result = member(message, "result");
    const bool has_error = quirks::has_error(message);
    const std::string reason = quirks::reason(message);
    return {.id = quirks::whole_number(member(message, "id")),
            .result = result,
            .success = quirks::is_yes(result) && !has_error,
            .is_refusal = has_error || result == false,
            .is_unknown_method = has_error && quirks::is_unknown_method(message),
            .reason = reason.empty() ? "no reason given" : reason};
}

void Dialect::read(const Json& message) {
    const Json& method = member(message, "method");
    method.is_null() ? session_.got_reply(Reply::from_json_rpc(message)) : read_call(text(method), message);
}

void Dialect::read_call(const std::string& method, const Json& message) {
    const Json& parameters = member(message, "params");
    if (method == "client.show_message") return session_.show_message(text(element(parameters, 0)));
    if (method == "client.reconnect") {
        const Json& host = element(parameters, 0);
        const auto port = element(parameters, 1).is_null() ? 0 : quirks::whole_number(element(parameters, 1));
        if (!port || *port > UINT16_MAX || !(host.is_null() || host.is_string()))
            throw BadMessage{"a redirect with a bad host or port"};
        return session_.redirect(text(host), static_cast<uint16_t>(*port),
                                 quirks::number(element(parameters, 2)).value_or(0), resume_id_);
    }
    if (method != "client.get_version" && method != "mining.ping")
        throw BadMessage{"a call that adit does not know"};
    // yiimp hangs up on an answer to a notification.
    if (const Json& id = member(message, "id"); !id.is_null())
        session_.send({{"id", id}, {"result", method == "mining.ping" ? "pong" : agent}, {"error", nullptr}});
}

void Dialect::check_login(const Reply& reply) const {
    if (reply.success) return;
    throw PoolFailure{"it refused the login: " + session_.quoted(reply.reason) +
                      (reply.is_unknown_method ? "; check the port and algo" : "; check user and password")};
}

}  // namespace adit::pool
