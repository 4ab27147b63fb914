#pragma once

#include "demo/dialect.hpp"

namespace adit::demo {

/// `login`, `job`, `submit` and `keepalived`.
class LoginDialect : public Dialect {
public:
    std::vector<Json> announce(const pool::Job& job, bool /*target_is_new*/) const final {
        return {{{"jsonrpc", "2.0"}, {"method", "job"}, {"params", job_fields(job)}}};
    }

    bool is_login(const Json& request) const final { return request.at("method") == "login"; }

    std::optional<std::string> job_id_of(const Json& request) const final {
        if (request.at("method") != "submit") return std::nullopt;
        return request.at("params").at("job_id").get<std::string>();
    }

    Json reply(const Json& request, const std::string& refusal) const final {
        if (!refusal.empty())
            return {{"id", request.at("id")}, {"error", {{"code", -1}, {"message", refusal}}}};
        return {{"id", request.at("id")}, {"result", {{"id", "demo"}, {"status", "OK"}}}};
    }

protected:
    virtual Json job_fields(const pool::Job& job) const = 0;
};

}  // namespace adit::demo
