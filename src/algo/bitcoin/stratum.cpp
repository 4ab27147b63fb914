// Bitcoin's stratum, in which the miner builds the coinbase and the merkle root.
#include "algo/bitcoin/job.hpp"
#include "platform/format.hpp"
#include "platform/version.hpp"
#include "pool/quirks.hpp"
#include "pool/standard_dialect.hpp"

namespace adit::algo::bitcoin {
namespace {

using pool::BadMessage;
using pool::element;
using pool::Json;
using pool::or_ignore;
namespace quirks = pool::quirks;

constexpr size_t max_branch_length = 64;
constexpr size_t max_extranonce_bytes = 32;

/// The subscriptions are one pair, a list of pairs, or anything else.
std::string read_resume_id(const Json& subscriptions) {
    const auto is_notify = [](const Json& pair) { return element(pair, 0) == "mining.notify"; };
    if (is_notify(subscriptions)) return pool::text(element(subscriptions, 1));
    const auto pair = std::find_if(subscriptions.begin(), subscriptions.end(), is_notify);
    return pair != subscriptions.end() ? pool::text(element(*pair, 1)) : "";
}

std::vector<Hash256> read_branch(const Json& branch) {
    constexpr std::string_view problem = "a job with a bad merkle branch";
    if (!branch.is_array() || branch.size() > max_branch_length) throw BadMessage{problem};
    std::vector<Hash256> siblings;
    for (const Json& entry : branch) siblings.push_back(or_ignore(quirks::hash(entry), problem));
    return siblings;
}

class Stratum final : public pool::StandardDialect {
public:
    using StandardDialect::StandardDialect;

private:
    Json subscribe_parameters(const std::string& resume_id) const override {
        return resume_id.empty() ? Json::array({agent}) : Json::array({agent, resume_id});
    }

    std::optional<pool::Extranonce> read_extranonce(const Json& prefix, const Json& size) const override {
        const auto bytes = quirks::bytes(prefix);
        const auto free_bytes = quirks::whole_number(size);
        if (!bytes || bytes->size() > max_extranonce_bytes || !free_bytes ||
            *free_bytes > max_extranonce_bytes)
            return std::nullopt;
        return pool::Extranonce{*bytes, *free_bytes};
    }

    bool read_subscription(const Json& result) override {
        resume_id_ = read_resume_id(element(result, 0));
        return StandardDialect::read_subscription(result);
    }

    void read_call(const std::string& method, const Json& message) override {
        // These pools judge by the difficulty, which each coin scales in its own way.
        method == "mining.set_target"
            ? Dialect::read_call(method, message)  // NOLINT(bugprone-parent-virtual-call)
            : StandardDialect::read_call(method, message);
    }

    void read_notify(const Json& parameters) override {
        const auto coinbase_part = [&](size_t index) {
            return or_ignore(quirks::bytes(element(parameters, index)), "a job whose coinbase is not hex");
        };
        const auto word = [&](size_t index) {
            return or_ignore(quirks::big_endian_word<uint32_t>(element(parameters, index)),
                             "a job whose version, nBits or time is not hex of up to 4 bytes");
        };
        auto job = std::make_unique<Job>();
        job->id = pool::read_job_id(element(parameters, 0));
        job->previous_block = with_words_reversed(or_ignore(
            quirks::hash(element(parameters, 1)), "a job whose previous block is not 32 bytes of hex"));
        job->coinbase_start = coinbase_part(2);
        job->coinbase_end = coinbase_part(3);
        job->merkle_branch = read_branch(element(parameters, 4));
        job->version = word(5);
        job->bits = word(6);
        job->time = word(7);
        job->clean = pool::read_clean_flag(element(parameters, 8));
        if (HeaderAlgorithm::of(*session_.settings().algorithm).conventions.has_vote) {
            job->reward = or_ignore(quirks::big_endian_word<uint16_t>(element(parameters, 9)),
                                    "a job without the reward that its header needs");
            job->cast_vote(session_.settings().vote,
                           quirks::big_endian_word<uint16_t>(element(parameters, 10)));
        }
        session_.got_job(std::move(job), std::nullopt);
    }

    std::vector<std::string> submit_parameters(const pool::Share& share) const override {
        const Job& job = Job::of(*share.job);
        const auto wire = [&](uint32_t word) {
            return formatted("{:08x}", job.conventions().sends_header_bytes ? __builtin_bswap32(word) : word);
        };
        std::vector parameters = {to_hex(share.extranonce2), wire(job.time), wire(share.nonce)};
        if (job.conventions().has_vote) parameters.push_back(formatted("{:04x}", job.vote));
        return parameters;
    }
};

}  // namespace

std::span<const pool::DialectEntry> HeaderAlgorithm::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<Stratum>("stratum")};
    return entries;
}

}  // namespace adit::algo::bitcoin
