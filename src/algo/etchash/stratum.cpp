// The dialects of Ethash pools. None names a height, so the seed decides the epoch.
#include "algo/dag/stratum.hpp"
#include "algo/etchash/algorithm.hpp"
#include "platform/format.hpp"
#include "platform/version.hpp"
#include "pool/quirks.hpp"
#include "pool/standard_dialect.hpp"

namespace adit::algo::etchash {
namespace {

using pool::element;
using pool::Json;
namespace quirks = pool::quirks;

std::unique_ptr<dag::Job> job_from(const pool::Session& session, const Json& id, const Json& header_hash,
                                   const Json& seed) {
    auto job = std::make_unique<dag::Job>();
    job->id = pool::read_job_id(id);
    job->header_hash = dag::read_hash(header_hash);
    const Hash256 seed_bytes = dag::read_hash(seed);
    const auto& algorithm = dag::DagAlgorithm::of(*session.settings().algorithm);
    const std::optional<uint32_t> height = algorithm.rule.height_of_seed(seed_bytes);
    if (!height) {
        throw pool::PoolFailure{formatted("its job has the seed {}, which is unknown to {}; check algo",
                                          to_hex(seed_bytes), algorithm.name)};
    }
    job->height = *height;
    return job;
}

Json rate_request(const pool::RateReport& report) {
    return {{"jsonrpc", "2.0"},
            {"method", "eth_submitHashrate"},
            {"params", Json::array({quirks::rate_digits(report.rate), "0x" + to_hex(report.rig_id)})}};
}

/// Two protocols have this handshake, and only their jobs tell them apart: EthereumStratum/1.0.0 sends
/// [id, seed, header, clean], and Besu's Stratum1 [id, header, seed, target, clean].
class EthereumStratum final : public pool::StandardDialect {
public:
    using StandardDialect::StandardDialect;

    std::optional<Json> rate_report(const pool::RateReport& report) const override {
        return takes_rate_reports_ ? std::optional(rate_request(report)) : std::nullopt;
    }

private:
    Json subscribe_parameters(const std::string& /*resume_id*/) const override {
        return Json::array({agent, "EthereumStratum/1.0.0"});
    }

    std::optional<pool::Extranonce> read_extranonce(const Json& prefix, const Json& /*size*/) const override {
        return dag::read_extranonce(prefix);
    }

    bool read_subscription(const Json& result) override {
        has_shared_extranonce_ =
            quirks::is_shared_by_all_miners(quirks::bytes(element(result, 1)).value_or(Bytes{}));
        if (!quirks::is_yes(result)) return StandardDialect::read_subscription(result);
        choose_own_extranonce();
        return true;
    }

    void choose_own_extranonce() {
        session_.set_extranonce(dag::random_extranonce());
        has_own_extranonce_ = true;
    }

    void read_call(const std::string& method, const Json& message) override {
        if (quirks::forbids_rate_reports(message)) takes_rate_reports_ = false;
        StandardDialect::read_call(method, message);
        if (method == "mining.set_extranonce") has_own_extranonce_ = has_shared_extranonce_ = false;
    }

    void read_notify(const Json& parameters) override {
        const Json& fourth = element(parameters, 3);
        const bool is_stratum1 = fourth.is_string() && !quirks::clean_flag(fourth).has_value();
        const std::optional<Target> target =
            is_stratum1 ? std::optional(dag::read_target(fourth)) : std::nullopt;
        const bool clean = pool::read_clean_flag(element(parameters, is_stratum1 ? 4 : 3));
        auto job = job_from(session_, element(parameters, 0), element(parameters, is_stratum1 ? 1 : 2),
                            element(parameters, is_stratum1 ? 2 : 1));
        if (is_stratum1 && std::exchange(has_shared_extranonce_, false)) choose_own_extranonce();
        job->clean = clean;
        job->submits_mix = is_stratum1;
        job->submits_short_nonce = !is_stratum1 && !has_own_extranonce_;
        session_.got_job(std::move(job), target);
    }

    std::vector<std::string> submit_parameters(const pool::Share& share) const override {
        const dag::Job& job = dag::Job::of(*share.job);
        if (job.submits_mix) return dag::full_proof(share);
        return {
            dag::nonce_digits(share).substr(job.submits_short_nonce ? 2 * job.extranonce.prefix.size() : 0)};
    }

    bool has_own_extranonce_ = false;
    bool has_shared_extranonce_ = false;
    bool takes_rate_reports_ = true;
};

/// It has no subscription, and sends its jobs as results: [header, seed, target].
class EthProxy final : public pool::Dialect {
public:
    using Dialect::Dialect;

    void open(const std::string& /*resume_id*/) override {
        session_.set_extranonce(dag::random_extranonce());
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
    void read(const Json& message) override {
        const Json& result =
            pool::member(message, pool::member(message, "method") == "mining.notify" ? "params" : "result");
        if (!result.is_array() || result.size() < 2) return Dialect::read(message);
        const Target target = dag::read_target(element(result, 2));
        session_.got_job(job_from(session_, element(result, 0), element(result, 0), element(result, 1)),
                         target);
    }

    Json submit(const pool::Share& share) const override {
        return call("eth_submitWork", dag::full_proof(share));
    }

    std::optional<Json> rate_report(const pool::RateReport& report) const override {
        return with_worker(rate_request(report));
    }

private:
    Json call(std::string_view method, const std::vector<std::string>& parameters) const {
        return with_worker({{"jsonrpc", "2.0"}, {"method", method}, {"params", parameters}});
    }

    Json with_worker(Json message) const {
        if (!login_.worker.empty()) message["worker"] = login_.worker;
        return message;
    }

    quirks::Login login_ = quirks::split_login(session_.settings().user);
};

}  // namespace

std::span<const pool::DialectEntry> Etchash::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<EthereumStratum>("ethereum_stratum"),
                                           pool::DialectEntry::of<EthProxy>("eth_proxy")};
    return entries;
}

}  // namespace adit::algo::etchash
