// KawPow's stratum, and EthereumStratum/1.0.0. The demo's heights stay in the first epoch.
#include "demo/dialect.hpp"
#include "platform/format.hpp"
#include "pow/dag/hashes.hpp"

namespace adit::demo {
namespace {

using nlohmann::json;
using pow::dag::WholeEpoch;

const pow::Hash256 first_seed{};

json kawpow_job(const pool::Job& job) {
    return {job.id,
            pow::to_hex(job.header_hash),
            pow::to_hex(first_seed),
            pow::to_hex(pow::reversed(job.target.bytes())),
            false,
            job.height,
            formatted("{:08x}", job.bits)};
}

json ethereum_job(const pool::Job& job) {
    return {job.id, pow::to_hex(first_seed), pow::to_hex(job.header_hash), false};
}

Judgement hash_kawpow_share(const WholeEpoch& epoch, const pool::Job& job,
                            const std::vector<std::string>& parameters) {
    if (parameters.size() != 5 || !parameters[2].starts_with("0x" + pow::to_hex(job.extranonce.prefix)) ||
        parameters[3] != "0x" + pow::to_hex(job.header_hash))
        return malformed;
    const auto nonce = pow::word_from_hex<uint64_t>(parameters[2].substr(2));
    if (!nonce) return malformed;
    const pow::dag::Proof proof = epoch.prove({job.header_hash, *nonce, job.height});
    if (parameters[4] != "0x" + pow::to_hex(proof.mix)) return "wrong mix";
    return proof.number();
}

Judgement hash_ethereum_share(const WholeEpoch& epoch, const pool::Job& job,
                              const std::vector<std::string>& parameters) {
    if (parameters.size() != 3) return malformed;
    const auto nonce = pow::word_from_hex<uint64_t>(pow::to_hex(job.extranonce.prefix) + parameters[2]);
    if (!nonce) return malformed;
    return epoch.prove({job.header_hash, *nonce, job.height}).number();
}

}  // namespace

Dialect dag_dialect(const pow::dag::Rule& rule, const pow::Bytes& prefix) {
    const bool kawpow = rule.has_programs();
    const auto hash_share = kawpow ? hash_kawpow_share : hash_ethereum_share;
    return {{prefix, 0},
            {kawpow ? json() : json::array({"mining.notify", "demo", "EthereumStratum/1.0.0"}),
             pow::to_hex(prefix)},
            kawpow ? set_target : set_difficulty,
            kawpow ? kawpow_job : ethereum_job,
            [hash_share, epoch = std::make_shared<WholeEpoch>(rule, rule.epoch_at(0))](
                const pool::Job& job, const std::vector<std::string>& parameters) {
                return hash_share(*epoch, job, parameters);
            }};
}

}  // namespace adit::demo
