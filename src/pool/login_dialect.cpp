#include "pool/login_dialect.hpp"

#include "platform/version.hpp"
#include "pool/quirks.hpp"

namespace adit::pool {
namespace {

/// Where a pool gives no prefix, its miners may all get the same job, and chance has to keep them apart.
constexpr size_t random_prefix_bytes = 3;

Json call_of(const char* method, Json parameters) {
    return {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(parameters)}};
}

}  // namespace

void LoginDialect::open(const std::string& /*resume_id*/) {
    pow::Bytes prefix(random_prefix_bytes);
    std::random_device random;
    pow::fill_randomly(prefix, random);
    session_.set_extranonce(extranonce_after(std::move(prefix)));

    const Settings& settings = session_.settings();
    const Json parameters = {{"login", settings.user}, {"pass", settings.password}, {"agent", agent}};
    session_.request(call_of("login", parameters), [this](const Reply& reply) {
        login_id_ = member(reply.result, "id");
        // Some give the id and no status.
        if (reply.is_refusal || login_id_.is_null() || reply.result.contains("status")) check_login(reply);
        session_.logged_in();
        if (const Json& job = member(reply.result, "job"); !job.is_null()) take_job(job, true);
    });
}

void LoginDialect::read_call(const std::string& method, const Json& message) {
    if (method != "job") return Dialect::read_call(method, message);
    const Json& parameters = member(message, "params");
    take_job(parameters.contains("job") ? member(parameters, "job") : parameters,
             member(parameters, "clean_jobs"));
}

/// nodejs-pool names the prefix in the first job alone, so it holds until another comes.
void LoginDialect::take_job(const Json& fields, const Json& clean_flag) {
    if (const Json& given = member(fields, prefix_member()); !given.is_null() && given != Json(""))
        session_.set_extranonce(
            extranonce_after(or_ignore(quirks::bytes(given), "a job whose extranonce is not hex")));
    std::string id = read_job_id(member(fields, "job_id"));
    const bool clean = read_clean_flag(clean_flag);
    auto [job, target] = read_job(fields);
    job->id = std::move(id);
    job->clean = job->clean || clean;
    session_.got_job(std::move(job), target);
}

Json LoginDialect::submit(const Share& share) const {
    Json parameters = share_fields(share);
    parameters.update({{"id", login_id_}, {"job_id", share.job->id}});
    return call_of("submit", std::move(parameters));
}

std::optional<Json> LoginDialect::keep_alive() const {
    return call_of("keepalived", {{"id", login_id_}});
}

}  // namespace adit::pool
