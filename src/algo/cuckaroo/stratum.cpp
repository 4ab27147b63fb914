#include <utility>

#include "algo/cuckaroo/algorithm.hpp"
#include "platform/text.hpp"
#include "pool/login_dialect.hpp"
#include "pool/quirks.hpp"

namespace adit::algo::cuckaroo {
namespace {

/// It leaves 65,536 graphs, which last a large rig for minutes.
constexpr size_t longest_prefix = 6;

/// A pool divides the largest number of 64 bits by its target for the difficulty, and the largest hash by
/// that.
Target target_of(uint64_t short_target) {
    const uint64_t difficulty = UINT64_MAX / short_target;
    __extension__ unsigned __int128 rest = 0;
    Hash256 bytes{};
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
        rest = rest % difficulty << 8 | 0xff;
        *byte = static_cast<uint8_t>(rest / difficulty);
    }
    return Target(bytes);
}

class Stratum final : public pool::LoginDialect {
public:
    using LoginDialect::LoginDialect;

private:
    const char* prefix_member() const override { return "xn"; }

    pool::Extranonce extranonce_after(Bytes prefix) const override {
        if (prefix.size() > longest_prefix)
            throw pool::BadMessage{"a job whose extranonce is too long: it may have 6 bytes"};
        const size_t free_bytes = upper_nonce_bytes - std::min(prefix.size(), upper_nonce_bytes);
        return {std::move(prefix), free_bytes};
    }

    JobAndTarget read_job(const pool::Json& fields) override {
        // Tari's jobs for ASICs have the same form.
        if (platform::lower_case(pool::text(pool::member(fields, "algo"))).starts_with("sha3"))
            throw pool::BadMessage{"a job for SHA3x; check the pool's port"};
        auto job = std::make_unique<Job>();
        job->hash = pool::or_ignore(pool::quirks::hash(pool::member(fields, "blob")),
                                    "a job whose blob is not 32 bytes of hex; check the pool's algorithm");
        std::array<uint8_t, sizeof(uint64_t)> digits{};
        if (!pool::quirks::read_exactly(pool::member(fields, "target"), digits))
            throw pool::BadMessage{"a job whose target is not 8 bytes of hex"};
        const auto target = load_le<uint64_t>(digits.data());
        if (target == 0) throw pool::BadMessage{"a job whose target is zero"};

        // These pools have no flag for it, but a new block voids the jobs before.
        const auto height = pool::quirks::whole_number(pool::member(fields, "height"));
        job->clean = std::exchange(height_, height) != height;
        return {std::move(job), target_of(target)};
    }

    pool::Json share_fields(const pool::Share& share) const override {
        return {
            {"nonce", formatted("{:016x}", whole_nonce(share.job->input(share.extranonce2), share.nonce))},
            {"pow", edges_of(share.data)},
            {"result", to_hex(reversed(share.hash))}};
    }

    std::optional<uint64_t> height_;
};

}  // namespace

std::span<const pool::DialectEntry> Cuckaroo::dialects() const {
    static constexpr std::array all = {pool::DialectEntry::of<Stratum>(Stratum::name)};
    return all;
}

}  // namespace adit::algo::cuckaroo
