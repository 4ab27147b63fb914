// Version 3 of Iron Fish's stratum. It is not JSON-RPC: a message is {id, method, body}, and the pool numbers
// its own. The pool drops a miner for a call that it does not know, and bans one for a malformed body.
#include "algo/dag/stratum.hpp"
#include "algo/fishhash/algorithm.hpp"
#include "algo/fishhash/job.hpp"
#include "platform/version.hpp"
#include "pool/quirks.hpp"

namespace adit::algo::fishhash {
namespace {

class IronFishStratum final : public pool::Dialect {
public:
    using Dialect::Dialect;
    using Json = pool::Json;

    /// Only a refusal comes under the request's id.
    void open(const std::string& /*resume_id*/) override {
        const auto [address, rig] = pool::quirks::split_login(session_.settings().user);
        Json body = {{"version", 3}, {"publicAddress", address}, {"agent", agent}};
        if (!rig.empty()) body["name"] = rig;
        session_.request({{"method", "mining.subscribe"}, {"body", body}},
                         [this](const pool::Reply& reply) { check_login(reply); });
    }

    void read(const Json& message) override {
        if (pool::quirks::has_error(message)) return read_error(message);
        const std::string method = pool::text(pool::member(message, "method"));
        const Json& body = pool::member(message, "body");
        if (method == "mining.subscribed") {
            read_subscription(body);
        } else if (method == "mining.set_target") {
            read_target(body);
        } else if (method == "mining.notify") {
            read_job(body);
        } else if (method == "mining.submitted") {
            read_verdict(body);
        } else if (method == "mining.wait_for_work") {
            held_job_.reset();
            session_.withdraw_jobs();
        } else if (method == "mining.disconnect") {
            throw pool::PoolFailure{farewell(body)};
        } else {
            throw pool::BadMessage{"a message that Iron Fish's stratum does not have"};
        }
    }

    Json submit(const pool::Share& share) const override {
        return {
            {"method", "mining.submit"},
            {"body", {{"miningRequestId", std::stoull(share.job->id)}, {"randomness", nonce_digits(share)}}}};
    }

private:
    void read_error(const Json& message) {
        pool::Reply reply = pool::Reply::from_json_rpc(message);
        reply.id = pool::quirks::whole_number(pool::member(pool::member(message, "error"), "id"));
        session_.got_reply(reply);
    }

    void read_subscription(const Json& body) {
        const auto extranonce = dag::read_extranonce(pool::member(body, "xn"));
        if (!extranonce) throw pool::PoolFailure{"it gave no extranonce (xn) of up to 4 bytes"};
        session_.set_extranonce(*extranonce);
        if (!std::exchange(is_subscribed_, true)) session_.logged_in();
    }

    void read_target(const Json& body) {
        session_.set_target(pool::or_ignore(pool::quirks::target(pool::member(body, "target")),
                                            "a target that is zero, or not hex of up to 32 bytes"));
        has_target_ = true;
        pass_on_job();
    }

    void read_job(const Json& body) {
        const uint64_t id = pool::or_ignore(pool::quirks::whole_number(pool::member(body, "miningRequestId")),
                                            "a job with a bad id");
        Bytes header(iron_fish_header_bytes);
        if (!pool::quirks::read_exactly(pool::member(body, "header"), header))
            throw pool::BadMessage{"a job whose header is not 180 bytes of hex; check the pool's algorithm"};
        held_job_ = std::make_unique<Job>(Coin::iron_fish, std::move(header));
        held_job_->id = std::to_string(id);
        held_job_->clean = true;  // the pool takes shares only for its newest
        pass_on_job();
    }

    /// There is no default target: at difficulty 1 every hash would be a share.
    void pass_on_job() {
        if (held_job_ && has_target_) session_.got_job(std::move(held_job_), std::nullopt);
    }

    void read_verdict(const Json& body) {
        const bool accepted = pool::member(body, "result") == true;
        const std::string reason = pool::text(pool::member(body, "message"));
        session_.got_reply({.id = pool::or_ignore(pool::quirks::whole_number(pool::member(body, "id")),
                                                  "a verdict that names no share"),
                            .success = accepted,
                            .is_refusal = !accepted,
                            .reason = reason.empty() ? "no reason given" : reason});
    }

    std::string farewell(const Json& body) const {
        std::string words = pool::text(pool::member(body, "message"));
        if (words.empty()) words = pool::text(pool::member(body, "reason"));
        return (pool::member(body, "bannedUntil").is_null() ? "it ended the connection"
                                                            : "it banned this rig") +
               (words.empty() ? "" : ": " + session_.quoted(words));
    }

    bool is_subscribed_ = false;
    bool has_target_ = false;
    std::unique_ptr<Job> held_job_;
};

}  // namespace

std::span<const pool::DialectEntry> FishHash::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<IronFishStratum>("iron_fish")};
    return entries;
}

}  // namespace adit::algo::fishhash
