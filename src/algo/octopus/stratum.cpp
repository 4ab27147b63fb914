// The stratum of Conflux's node, which its pools follow. The subscription is the login, and a job is
// [id, height, header hash, boundary].
#include "algo/dag/stratum.hpp"
#include "algo/octopus/algorithm.hpp"
#include "pool/quirks.hpp"

namespace adit::algo::octopus {
namespace {

using pool::element;
using pool::Json;
using pool::member;

class Stratum final : public pool::Dialect {
public:
    using Dialect::Dialect;

    void open(const std::string& /*resume_id*/) override {
        session_.set_extranonce(dag::random_extranonce());
        session_.request(call("mining.subscribe", {session_.settings().user, session_.settings().password}),
                         [this](const pool::Reply& reply) {
                             check_login(reply);
                             session_.logged_in();
                         });
    }

    /// A refusal is the result [false] or [false, reason].
    void read(const Json& message) override {
        const Json& result = member(message, "result");
        if (element(result, 0) != false) return Dialect::read(message);
        pool::Reply reply = pool::Reply::from_json_rpc(message);
        reply.is_refusal = true;
        if (const std::string reason = pool::text(element(result, 1)); !reason.empty()) reply.reason = reason;
        session_.got_reply(reply);
    }

    Json submit(const pool::Share& share) const override {
        return call("mining.submit",
                    {session_.settings().user, share.job->id, "0x" + dag::nonce_digits(share),
                     "0x" + to_hex(dag::Job::of(*share.job).header_hash)});
    }

private:
    static Json call(std::string_view method, const std::vector<std::string>& parameters) {
        return {{"jsonrpc", "2.0"}, {"method", method}, {"params", parameters}};
    }

    /// The node takes shares of its last few jobs, so none is clean.
    void read_call(const std::string& method, const Json& message) override {
        if (method != "mining.notify") return Dialect::read_call(method, message);
        const Json& parameters = member(message, "params");
        auto job = std::make_unique<dag::Job>();
        job->id = pool::read_job_id(element(parameters, 0));
        job->height = read_height(element(parameters, 1));
        job->header_hash = pool::or_ignore(pool::quirks::hash(element(parameters, 2)),
                                           "a job whose header hash is not 32 bytes of hex; check algo");
        const Target boundary = dag::read_target(element(parameters, 3));
        read_nonce_prefix(message);
        session_.got_job(std::move(job), target_below(boundary));
    }

    /// It decides how much memory the cards and the host will be asked for.
    uint32_t read_height(const Json& value) const {
        const uint64_t height = pool::or_ignore(pool::quirks::whole_number(value),
                                                "a job whose height is no whole number; check algo");
        if (height > session_.settings().algorithm->last_height)
            throw pool::BadMessage{"a job whose height would need a dataset of more than 20 GiB"};
        return static_cast<uint32_t>(height);
    }

    /// NiceHash gives it beside the parameters. The example in its specification has a colon in the name.
    void read_nonce_prefix(const Json& message) {
        const Json& prefix = member(message, message.contains("xn") ? "xn" : "xn:");
        if (prefix.is_null()) return;
        const pool::Extranonce extranonce =
            pool::or_ignore(dag::read_extranonce(prefix), "a job whose xn is not hex of up to 4 bytes");
        if (!extranonce.prefix.empty()) session_.set_extranonce(extranonce);
    }
};

}  // namespace

std::span<const pool::DialectEntry> Octopus::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<Stratum>("conflux")};
    return entries;
}

}  // namespace adit::algo::octopus
