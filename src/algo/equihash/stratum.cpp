// ZIP 301, the stratum of Equihash coins.
#include "algo/equihash/job.hpp"
#include "algo/equihash/reference/encoding.hpp"
#include "platform/format.hpp"
#include "platform/version.hpp"
#include "pool/quirks.hpp"
#include "pool/standard_dialect.hpp"

namespace adit::algo::equihash {
namespace {

using pool::element;
using pool::Json;
namespace quirks = pool::quirks;

class Zip301 final : public pool::StandardDialect {
public:
    using StandardDialect::StandardDialect;

private:
    Json subscribe_parameters(const std::string& resume_id) const override {
        const platform::Endpoint& endpoint = session_.endpoint();
        return {agent, resume_id.empty() ? Json() : Json(resume_id), endpoint.host, endpoint.port};
    }

    /// No size is sent: the miner has all of the nonce after the prefix.
    std::optional<pool::Extranonce> read_extranonce(const Json& prefix, const Json& /*size*/) const override {
        const auto bytes = quirks::bytes(prefix);
        if (!bytes || bytes->size() >= nonce_size) return std::nullopt;
        const size_t rest = nonce_size - bytes->size();
        return pool::Extranonce{*bytes, rest - std::min(rest, tail_size)};
    }

    bool read_subscription(const Json& result) override {
        resume_id_ = pool::text(element(result, 0));
        return StandardDialect::read_subscription(result);
    }

    void read_notify(const Json& parameters) override {
        auto job = std::make_unique<Job>();
        job->id = pool::read_job_id(element(parameters, 0));
        size_t index = 1;
        for (const std::span<uint8_t> field : std::initializer_list<std::span<uint8_t>>{
                 job->version, job->previous_block, job->merkle_root, job->reserved, job->time, job->bits}) {
            if (!quirks::read_exactly(element(parameters, index++), field))
                throw pool::BadMessage{"a job that is no Equihash header in hex; check the pool's algorithm"};
        }
        job->clean = pool::read_clean_flag(element(parameters, 7));
        check_parameter_set(pool::text(element(parameters, 8)));
        job->personalization = choose_personalization(pool::text(element(parameters, 9)));
        session_.got_job(std::move(job), std::nullopt);
    }

    void check_parameter_set(const std::string& named) const {
        const Parameters& own = Equihash::of(*session_.settings().algorithm).parameters;
        if (named.empty() || named == formatted("{}_{}", own.n, own.k)) return;
        throw pool::PoolFailure{
            formatted("its job is for the Equihash parameters {}, and not for {}; check algo",
                      session_.quoted(named), own.name)};
    }

    /// The pool judges by its own, so that wins over the config's.
    std::string choose_personalization(const std::string& named) const {
        const std::string& configured = session_.settings().personalization;
        const bool usable = pool::is_personalization(named);
        if (!named.empty() && !configured.empty() && named != configured) {
            session_.warn_once(
                "personalization",
                formatted("its job has the personalization {}, and the config \"{}\"; using the {}'s",
                          session_.quoted(named), configured, usable ? "job" : "config"));
        }
        if (usable) return named;
        if (!configured.empty()) return configured;
        const std::string_view usual = Equihash::of(*session_.settings().algorithm).default_personalization;
        if (named.empty() && !usual.empty()) return std::string(usual);
        throw pool::PoolFailure{
            (named.empty() ? "its job names no personalization"
                           : "its job's personalization " + session_.quoted(named) + " is not 8 characters") +
            "; set the coin's, such as personalization = \"BgoldPoW\" or --pers BgoldPoW"};
    }

    std::vector<std::string> submit_parameters(const pool::Share& share) const override {
        const Job& job = Job::of(*share.job);
        const Bytes header = header_of(job.input(share.extranonce2), share.nonce);
        return {to_hex(job.time), to_hex(std::span(header).last(nonce_size - job.extranonce.prefix.size())),
                to_hex(with_length_prefix(share.data))};
    }
};

}  // namespace

std::span<const pool::DialectEntry> Equihash::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<Zip301>("zip301")};
    return entries;
}

}  // namespace adit::algo::equihash
