// The stratum of Karlsen's bridge, which Kaspa's pools speak too.
#include "algo/dag/stratum.hpp"
#include "algo/fishhash/algorithm.hpp"
#include "algo/fishhash/job.hpp"
#include "algo/fishhash/reference/fishhash.hpp"
#include "platform/version.hpp"
#include "pool/quirks.hpp"
#include "pool/standard_dialect.hpp"

namespace adit::algo::fishhash {
namespace {

class KarlsenStratum final : public pool::StandardDialect {
public:
    using StandardDialect::StandardDialect;
    using Json = pool::Json;

private:
    Json subscribe_parameters(const std::string& /*resume_id*/) const override {
        return Json::array({agent});
    }

    /// It is the nonce's leading digits, so an odd number of them can be filled up.
    std::optional<pool::Extranonce> read_extranonce(const Json& prefix, const Json& /*size*/) const override {
        if (!prefix.is_string()) return std::nullopt;
        std::string digits = pool::text(prefix);
        if (digits.empty()) return dag::random_extranonce();
        if (digits.size() % 2 == 1) digits += '0';
        return dag::read_extranonce(digits);
    }

    /// The bridge names its protocol in the extranonce's place. It may send one after the login.
    bool read_subscription(const Json& result) override {
        if (!StandardDialect::read_subscription(result)) session_.set_extranonce(dag::random_extranonce());
        return true;
    }

    void read_call(const std::string& method, const Json& message) override {
        StandardDialect::read_call(method == "set_extranonce" ? "mining.set_extranonce" : method, message);
    }

    /// Blocks form a graph, in which a job stays of use after the next has come. So none is clean.
    void read_notify(const Json& parameters) override {
        const Json& work = pool::element(parameters, 1);
        auto job = std::make_unique<Job>(
            Coin::karlsen, work.is_string() ? header_from_hex(work) : header_from_words(parameters));
        job->id = pool::read_job_id(pool::element(parameters, 0));
        session_.got_job(std::move(job), std::nullopt);
    }

    /// [id, [the hash as four little-endian words], time]
    static Bytes header_from_words(const Json& parameters) {
        constexpr std::string_view problem =
            "a job whose hash is not four whole numbers below 2^64; check the pool's algorithm";
        const Json& words = pool::element(parameters, 1);
        if (words.size() != 4) throw pool::BadMessage{problem};
        Hash256 hash{};
        for (size_t i = 0; i < words.size(); ++i)
            store_le(&hash[8 * i],
                     pool::or_ignore(pool::quirks::whole_number(pool::element(words, i)), problem));
        const uint64_t time_ms = pool::or_ignore(pool::quirks::whole_number(pool::element(parameters, 2)),
                                                 "a job whose time is not a whole number");
        return karlsen_header(hash, time_ms, 0);
    }

    /// The hash, and the time in little-endian order. The bridge sends this form to some miners.
    static Bytes header_from_hex(const Json& digits) {
        Hash256 hash{};
        std::array<uint8_t, sizeof hash + sizeof(uint64_t)> bytes{};
        if (!pool::quirks::read_exactly(digits, bytes))
            throw pool::BadMessage{
                "a job whose hash and time are not 40 bytes of hex; check the pool's algorithm"};
        std::copy_n(bytes.begin(), hash.size(), hash.begin());
        return karlsen_header(hash, load_le<uint64_t>(&bytes[hash.size()]), 0);
    }

    std::vector<std::string> submit_parameters(const pool::Share& share) const override {
        return {nonce_digits(share)};
    }
};

}  // namespace

std::span<const pool::DialectEntry> KarlsenHash::dialects() const {
    static constexpr std::array entries = {pool::DialectEntry::of<KarlsenStratum>("karlsen")};
    return entries;
}

}  // namespace adit::algo::fishhash
