// The dialects of KawPow's family. Each job names its height.
#include "algo/dag/eth_proxy.hpp"
#include "algo/kawpow/algorithm.hpp"
#include "platform/format.hpp"
#include "platform/version.hpp"
#include "pool/quirks.hpp"
#include "pool/standard_dialect.hpp"

namespace adit::algo::kawpow {
namespace {

using pool::element;
using pool::Json;

/// The height decides how much memory the cards and the host will be asked for. A seed of another epoch
/// casts doubt on it, but one of no epoch says nothing.
uint32_t checked_height(pool::Session& session, std::optional<uint64_t> given, const Hash256& seed) {
    const uint64_t height = pool::or_ignore(given, "a job whose height is no whole number");
    const auto& algorithm = dag::DagAlgorithm::of(*session.settings().algorithm);
    if (height > algorithm.last_height) {
        throw pool::PoolFailure{formatted("its job is for the height {}, and {} is mined up to {}", height,
                                          algorithm.name, algorithm.last_height)};
    }
    const auto checked = static_cast<uint32_t>(height);
    const std::optional<uint32_t> steps = dag::steps_of_seed(seed);
    // miningcore goes on stepping Firo's seed, although its dataset no longer changes.
    if (steps == algorithm.rule.epoch_at(checked).seed_steps ||
        steps == checked / algorithm.rule.epoch_length)
        return checked;
    if (steps) {
        throw pool::PoolFailure{
            formatted("its job has the seed {}, which is unknown to {} at the height {}; check algo",
                      to_hex(seed), algorithm.name, height)};
    }
    session.warn_once("seed", "its job has a seed of no epoch; going by the job's height");
    return checked;
}

/// A job is [id, header, seed, target, clean, height, bits].
class Stratum final : public pool::StandardDialect {
public:
    using StandardDialect::StandardDialect;

private:
    Json subscribe_parameters(const std::string& /*resume_id*/) const override {
        return Json::array({agent});
    }

    std::optional<pool::Extranonce> read_extranonce(const Json& prefix, const Json& /*size*/) const override {
        return dag::read_extranonce(prefix);
    }

    bool read_subscription(const Json& result) override {
        if (!pool::quirks::is_yes(result)) return StandardDialect::read_subscription(result);
        session_.set_extranonce(dag::random_extranonce());
        return true;
    }

    void read_notify(const Json& parameters) override {
        auto job = std::make_unique<dag::Job>();
        job->id = pool::read_job_id(element(parameters, 0));
        job->header_hash = dag::read_hash(element(parameters, 1));
        const Hash256 seed = dag::read_hash(element(parameters, 2));
        const Target target = dag::read_target(element(parameters, 3));
        job->clean = pool::read_clean_flag(element(parameters, 4));
        job->height = checked_height(session_, pool::quirks::whole_number(element(parameters, 5)), seed);
        session_.got_job(std::move(job), target);
    }

    std::vector<std::string> submit_parameters(const pool::Share& share) const override {
        return dag::full_proof(share);
    }
};

class ZanoProxy final : public dag::EthProxy {
public:
    using EthProxy::EthProxy;

    /// A node that is catching up with its chain has no work, and takes shares without looking at them.
    void read(const Json& message) override {
        pool::member(message, "result") == Json::array() ? session_.withdraw_jobs() : EthProxy::read(message);
    }

private:
    uint32_t read_height(const Json& work) const override {
        return checked_height(session_, pool::quirks::big_endian_word<uint64_t>(element(work, 3)),
                              dag::read_hash(element(work, 1)));
    }
};

}  // namespace

std::span<const pool::DialectEntry> Zano::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<ZanoProxy>("eth_proxy")};
    return entries;
}

std::span<const pool::DialectEntry> Kawpow::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<Stratum>("kawpow")};
    return entries;
}

}  // namespace adit::algo::kawpow
