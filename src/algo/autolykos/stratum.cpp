// Ergo's stratum. A job is [id, height, message, "", "", version, target, "", clean].
#include "algo/dag/stratum.hpp"

#include <ctime>

#include "algo/autolykos/job.hpp"
#include "platform/format.hpp"
#include "platform/version.hpp"
#include "pool/quirks.hpp"
#include "pool/standard_dialect.hpp"

namespace adit::algo::autolykos {
namespace {

using pool::element;
using pool::Json;

std::optional<Target> decimal_target(std::string_view digits) {
    Hash256 bound{};
    for (const char digit : digits) {
        if (digit < '0' || digit > '9') return std::nullopt;
        unsigned carry = digit - '0';
        for (uint8_t& byte : bound) {
            carry += 10 * byte;
            byte = static_cast<uint8_t>(carry);
            carry >>= 8;
        }
        if (carry != 0) return std::nullopt;
    }
    return target_below(Target(bound));
}

class ErgoStratum final : public pool::StandardDialect {
public:
    using StandardDialect::StandardDialect;

private:
    Json subscribe_parameters(const std::string& /*resume_id*/) const override {
        return Json::array({agent});
    }

    std::optional<pool::Extranonce> read_extranonce(const Json& prefix, const Json& /*size*/) const override {
        return dag::read_extranonce(prefix);
    }

    void read_notify(const Json& parameters) override {
        auto job = std::make_unique<Job>();
        job->id = pool::read_job_id(element(parameters, 0));
        const std::optional<uint64_t> height = pool::quirks::whole_number(element(parameters, 1));
        if (!height || *height > session_.settings().algorithm->last_height) {
            throw pool::BadMessage{
                "a job whose height is no whole number below ten million; check the pool's algorithm"};
        }
        job->height = static_cast<uint32_t>(*height);
        job->message = pool::or_ignore(pool::quirks::hash(element(parameters, 2)),
                                       "a job whose message is not 32 bytes of hex");
        const Target target = pool::or_ignore(pool::converted(element(parameters, 6), decimal_target),
                                              "a job whose target is no decimal text from 1 to 2^256 - 1");
        job->clean = pool::read_clean_flag(element(parameters, 8));
        session_.got_job(std::move(job), target);
    }

    /// The time is no part of the hash, but pools refuse a share without one.
    std::vector<std::string> submit_parameters(const pool::Share& share) const override {
        const std::string nonce = dag::nonce_digits(share);
        return {nonce.substr(2 * share.job->extranonce.prefix.size()),
                formatted("{:08x}", static_cast<uint32_t>(std::time(nullptr))), nonce};
    }
};

}  // namespace

std::span<const pool::DialectEntry> Autolykos2::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<ErgoStratum>("ergo")};
    return entries;
}

}  // namespace adit::algo::autolykos
