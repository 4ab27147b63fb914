// KawPow's stratum. A job is [id, header, seed, target, clean, height, bits].
#include "algo/dag/stratum.hpp"
#include "algo/kawpow/algorithm.hpp"
#include "platform/format.hpp"
#include "platform/version.hpp"
#include "pool/quirks.hpp"
#include "pool/standard_dialect.hpp"

namespace adit::algo::kawpow {
namespace {

using pool::element;
using pool::Json;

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
        job->height = checked_height(pool::or_ignore(pool::quirks::whole_number(element(parameters, 5)),
                                                     "a job whose height is no whole number"),
                                     seed);
        session_.got_job(std::move(job), target);
    }

    /// The height decides how much memory the cards and the host will be asked for. A seed of another epoch
    /// casts doubt on it, but one of no epoch says nothing.
    uint32_t checked_height(uint64_t height, const Hash256& seed) const {
        const auto& algorithm = dag::DagAlgorithm::of(*session_.settings().algorithm);
        if (height > algorithm.last_height) {
            throw pool::PoolFailure{formatted("its job is for the height {}, and {} is mined up to {}",
                                              height, algorithm.name, algorithm.last_height)};
        }
        const auto checked = static_cast<uint32_t>(height);
        if (algorithm.rule.epoch_at(checked).seed() == seed) return checked;
        if (dag::is_seed(seed)) {
            throw pool::PoolFailure{
                formatted("its job has the seed {}, which is unknown to {} at the height {}; check algo",
                          to_hex(seed), algorithm.name, height)};
        }
        session_.warn_once("seed", "its job has a seed of no epoch; going by the job's height");
        return checked;
    }

    std::vector<std::string> submit_parameters(const pool::Share& share) const override {
        return dag::full_proof(share);
    }
};

}  // namespace

std::span<const pool::DialectEntry> Kawpow::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<Stratum>("kawpow")};
    return entries;
}

}  // namespace adit::algo::kawpow
