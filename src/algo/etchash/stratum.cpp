// The dialects of Ethash pools. None names a height, so the seed decides the epoch.
#include "algo/dag/eth_proxy.hpp"
#include "algo/etchash/algorithm.hpp"
#include "platform/version.hpp"
#include "pool/quirks.hpp"
#include "pool/standard_dialect.hpp"

namespace adit::algo::etchash {
namespace {

using pool::element;
using pool::Json;
namespace quirks = pool::quirks;

/// Two protocols have this handshake, and only their jobs tell them apart: EthereumStratum/1.0.0 sends
/// [id, seed, header, clean], and Besu's Stratum1 [id, header, seed, target, clean].
class EthereumStratum final : public pool::StandardDialect {
public:
    using StandardDialect::StandardDialect;

    std::optional<Json> rate_report(const pool::RateReport& report) const override {
        return takes_rate_reports_ ? std::optional(dag::rate_request(report)) : std::nullopt;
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
        auto job = std::make_unique<dag::Job>();
        job->id = pool::read_job_id(element(parameters, 0));
        job->header_hash = dag::read_hash(element(parameters, is_stratum1 ? 1 : 2));
        job->height = dag::height_of_seed(session_, dag::read_hash(element(parameters, is_stratum1 ? 2 : 1)));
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

}  // namespace

std::span<const pool::DialectEntry> Etchash::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<EthereumStratum>("ethereum_stratum"),
                                           pool::DialectEntry::of<dag::EthProxy>("eth_proxy")};
    return entries;
}

}  // namespace adit::algo::etchash
