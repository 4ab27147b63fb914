#include "algo/quantus/algorithm.hpp"
#include "pool/login_dialect.hpp"
#include "pool/quirks.hpp"

namespace adit::algo::quantus {
namespace {

/// The extranonce has to end in the first half of the nonce, since the walk takes the second.
constexpr size_t room = sizeof(Nonce) / 2;
constexpr size_t least_free_bytes = 4;
constexpr size_t most_free_bytes = 8;

class Stratum final : public pool::LoginDialect {
public:
    using LoginDialect::LoginDialect;

private:
    const char* prefix_member() const override { return "extranonce"; }

    pool::Extranonce extranonce_after(Bytes prefix) const override {
        if (prefix.size() + least_free_bytes > room)
            throw pool::BadMessage{"a job whose extranonce is too long: it may have 28 bytes"};
        const size_t free_bytes = std::min(room - prefix.size(), most_free_bytes);
        return {std::move(prefix), free_bytes};
    }

    JobAndTarget read_job(const pool::Json& fields) override {
        auto job = std::make_unique<Job>();
        job->mining_hash =
            pool::or_ignore(pool::quirks::hash(pool::member(fields, "mining_hash")),
                            "a job whose mining hash is not 32 bytes of hex; check the pool's algorithm");
        Hash512 target{};
        if (!pool::quirks::read_exactly(pool::member(fields, "target"), target))
            throw pool::BadMessage{"a job whose target is not 64 bytes of hex"};
        if (top_256_bits(target) == Hash256{})
            throw pool::BadMessage{"a job whose target is zero, or next to it"};
        return {std::move(job), Target(top_256_bits(target))};
    }

    pool::Json share_fields(const pool::Share& share) const override {
        return {{"nonce", to_hex(Input::at(share.job->input(share.extranonce2), share.nonce).nonce)},
                {"result", to_hex(share.data)}};
    }
};

}  // namespace

std::span<const pool::DialectEntry> Quantus::dialects() const {
    static constexpr std::array all = {pool::DialectEntry::of<Stratum>(Stratum::name)};
    return all;
}

}  // namespace adit::algo::quantus
