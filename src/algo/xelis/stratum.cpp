// Xelis's stratum. A job is [id, time, work hash, algorithm, clean].
#include <cmath>

#include "algo/xelis/algorithm.hpp"
#include "platform/format.hpp"
#include "platform/version.hpp"
#include "pool/quirks.hpp"
#include "pool/standard_dialect.hpp"

namespace adit::algo::xelis {
namespace {

using pool::element;
using pool::Json;

class Stratum final : public pool::StandardDialect {
public:
    using StandardDialect::StandardDialect;

private:
    Json subscribe_parameters(const std::string& /*resume_id*/) const override {
        return Json::array({agent, Json::array({"xel/v3"})});
    }

    Json authorize_parameters() const override {
        const pool::Settings& settings = session_.settings();
        return Json::array(
            {pool::quirks::split_login(settings.user).account, submitter(), settings.password});
    }

    /// xelDash refuses a rig that has no name.
    std::string submitter() const override {
        const std::string rig = pool::quirks::split_login(session_.settings().user).worker;
        return rig.empty() ? "default" : rig;
    }

    std::optional<pool::Extranonce> read_extranonce(const Json& prefix, const Json& /*size*/) const override {
        std::optional<Bytes> bytes = pool::quirks::bytes(prefix);
        if (!bytes || bytes->size() > sizeof(Hash256)) return std::nullopt;
        bytes->resize(sizeof(Hash256));
        append(*bytes, public_key_);
        return pool::Extranonce{*bytes, Job::free_bytes};
    }

    bool read_subscription(const Json& result) override {
        if (result.is_array() && !pool::quirks::read_exactly(element(result, 3), public_key_))
            throw pool::PoolFailure{
                "its subscription has no public key of 32 bytes; check the port and algo"};
        return StandardDialect::read_subscription(result);
    }

    void read_call(const std::string& method, const Json& message) override {
        const Json& parameters = pool::member(message, "params");
        if (method == "mining.ping")
            return session_.send({{"id", pool::member(message, "id")}, {"method", "mining.pong"}});
        if (method == "mining.print") return session_.show_message(pool::text(element(parameters, 1)));
        if (method == "mining.set_extranonce" && !element(parameters, 2).is_null()) {
            if (!read_extranonce(element(parameters, 0), {})) throw pool::BadMessage{"a bad extranonce"};
            public_key_ = pool::or_ignore(pool::quirks::hash(element(parameters, 2)),
                                          "a public key that is not 32 bytes of hex");
        }
        StandardDialect::read_call(method, message);
        if (method == "mining.set_difficulty" || method == "mining.set_target") has_difficulty_ = true;

        // At the difficulty of 1 that a session starts with, every hash would be sent.
        if (newest_ && has_difficulty_) session_.got_job(std::move(newest_), std::nullopt);
        if (newest_) session_.warn_once("difficulty", "its job came before any difficulty; waiting for one");
    }

    void read_notify(const Json& parameters) override {
        auto job = std::make_unique<Job>();
        job->id = pool::read_job_id(element(parameters, 0));
        job->time_ms = pool::or_ignore(pool::quirks::big_endian_word<uint64_t>(element(parameters, 1)),
                                       "a job whose time is not hex of up to 8 bytes");
        job->work_hash = pool::or_ignore(pool::quirks::hash(element(parameters, 2)),
                                         "a job whose work hash is not 32 bytes of hex");
        // The older names count from 0.
        if (const Json& algorithm = element(parameters, 3); algorithm != "xel/v3" && algorithm != "xel/2")
            throw pool::BadMessage{"a job whose algorithm is not xel/v3"};
        job->clean = pool::read_clean_flag(element(parameters, 4));
        newest_ = std::move(job);
    }

    std::vector<std::string> submit_parameters(const pool::Share& share) const override {
        return {formatted("{}{:08x}", to_hex(share.extranonce2), share.nonce)};
    }

    std::optional<Json> rate_report(const pool::RateReport& report) const override {
        return Json{{"method", "mining.hashrate"}, {"params", Json::array({std::llround(report.rate)})}};
    }

    Hash256 public_key_{};
    bool has_difficulty_ = false;
    std::unique_ptr<Job> newest_;  ///< Until the session has it.
};

}  // namespace

std::span<const pool::DialectEntry> Xelis::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<Stratum>("xelis")};
    return entries;
}

}  // namespace adit::algo::xelis
