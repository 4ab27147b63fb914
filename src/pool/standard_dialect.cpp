#include "pool/standard_dialect.hpp"

#include "pool/quirks.hpp"

namespace adit::pool {

void StandardDialect::open(const std::string& resume_id) {
    session_.request(
        {{"method", "mining.subscribe"}, {"params", subscribe_parameters(resume_id)}},
        [this](const Reply& reply) {
            if (reply.is_refusal || !read_subscription(reply.result))
                throw PoolFailure{"it gave no usable subscription: " + session_.quoted(reply.reason)};
            authorize();
        });
}

bool StandardDialect::read_subscription(const Json& result) {
    const auto extranonce = read_extranonce(element(result, 1), element(result, 2));
    if (extranonce) session_.set_extranonce(*extranonce);
    return extranonce.has_value();
}

Json StandardDialect::authorize_parameters() const {
    return Json::array({session_.settings().user, session_.settings().password});
}

void StandardDialect::authorize() {
    const auto on_reply = [this](const Reply& reply) {
        check_login(reply);
        session_.logged_in();
        // Pools answer this with anything or nothing, so the answer is never waited for.
        if (session_.settings().extranonce_subscribe)
            session_.request({{"method", "mining.extranonce.subscribe"}, {"params", Json::array()}},
                             [](const Reply&) {});
    };
    session_.request({{"method", "mining.authorize"}, {"params", authorize_parameters()}}, on_reply);
}

void StandardDialect::read_call(const std::string& method, const Json& message) {
    const Json& parameters = member(message, "params");
    const Json& first = element(parameters, 0);
    if (method == "mining.notify") {
        read_notify(parameters);
    } else if (method == "mining.set_target") {
        session_.set_target(
            or_ignore(quirks::target(first), "a target that is zero, or not hex of up to 32 bytes"));
    } else if (method == "mining.set_difficulty") {
        const double difficulty = quirks::number(first).value_or(0);
        if (difficulty <= 0) throw BadMessage{"a difficulty that is not a number above 0"};
        session_.set_difficulty(difficulty);
    } else if (method == "mining.set_extranonce") {
        session_.set_extranonce(
            or_ignore(read_extranonce(first, element(parameters, 1)), "a bad extranonce"));
    } else {
        Dialect::read_call(method, message);
    }
}

Json StandardDialect::submit(const Share& share) const {
    std::vector<std::string> parameters = submit_parameters(share);
    parameters.insert(parameters.begin(), {submitter(), share.job->id});
    return {{"method", "mining.submit"}, {"params", parameters}};
}

}  // namespace adit::pool
