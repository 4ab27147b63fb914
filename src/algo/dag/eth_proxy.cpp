#include "algo/dag/eth_proxy.hpp"

namespace adit::algo::dag {

using pool::Json;

void EthProxy::open(const std::string& /*resume_id*/) {
    session_.set_extranonce(random_extranonce());
    session_.request(call("eth_submitLogin", {login_.account, session_.settings().password}),
                     [this](const pool::Reply& reply) {
                         check_login(reply);
                         session_.logged_in();
                         session_.request(call("eth_getWork", {}), [this](const pool::Reply& answer) {
                             if (answer.is_refusal) session_.show_message(answer.reason);
                         });
                     });
}

/// Its pools take shares of the last few jobs, so none is clean.
void EthProxy::read(const Json& message) {
    const Json& work =
        pool::member(message, pool::member(message, "method") == "mining.notify" ? "params" : "result");
    if (!work.is_array() || work.size() < 2) return Dialect::read(message);
    const Target target = read_target(pool::element(work, 2));
    auto job = std::make_unique<Job>();
    job->id = pool::read_job_id(pool::element(work, 0));
    job->header_hash = read_hash(pool::element(work, 0));
    job->height = read_height(work);
    session_.got_job(std::move(job), target);
}

uint32_t EthProxy::read_height(const Json& work) const {
    return height_of_seed(session_, read_hash(pool::element(work, 1)));
}

Json EthProxy::submit(const pool::Share& share) const {
    return call("eth_submitWork", full_proof(share));
}

std::optional<Json> EthProxy::rate_report(const pool::RateReport& report) const {
    return with_worker(rate_request(report));
}

Json EthProxy::call(std::string_view method, const std::vector<std::string>& parameters) const {
    return with_worker({{"jsonrpc", "2.0"}, {"method", method}, {"params", parameters}});
}

Json EthProxy::with_worker(Json message) const {
    if (!login_.worker.empty()) message["worker"] = login_.worker;
    return message;
}

Json rate_request(const pool::RateReport& report) {
    return {{"jsonrpc", "2.0"},
            {"method", "eth_submitHashrate"},
            {"params", Json::array({pool::quirks::rate_digits(report.rate), "0x" + to_hex(report.rig_id)})}};
}

}  // namespace adit::algo::dag
