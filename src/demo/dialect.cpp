#include "demo/dialect.hpp"

namespace adit::demo {

std::vector<Json> StandardDialect::announce(const pool::Job& job, bool target_is_new) const {
    std::vector<Json> calls;
    const auto call = [&calls](const char* method, const Json& parameters) {
        calls.push_back({{"id", nullptr}, {"method", method}, {"params", parameters}});
    };
    if (target_is_new && retarget_ == Retarget::by_difficulty)
        call("mining.set_difficulty", Json::array({job.difficulty}));
    if (target_is_new && retarget_ == Retarget::by_target)
        call("mining.set_target", Json::array({pow::to_hex(pow::reversed(job.target.bytes()))}));
    call("mining.notify", notify_parameters(job));
    return calls;
}

std::optional<std::string> StandardDialect::job_id_of(const Json& request) const {
    if (request.at("method") != "mining.submit") return std::nullopt;
    return request.at("params").at(1).get<std::string>();
}

Judgement StandardDialect::hash_share(const pool::Job& job, const Json& request) const {
    return hash_submitted(job, request.at("params").get<std::vector<std::string>>());
}

Json StandardDialect::reply(const Json& request, const std::string& refusal) const {
    return {{"id", request.at("id")},
            {"result", request.at("method") == "mining.subscribe" ? subscription_ : Json(refusal.empty())},
            {"error", refusal.empty() ? Json() : Json{20, refusal, nullptr}}};
}

}  // namespace adit::demo
