#include <cmath>

#include "algo/cuckaroo/algorithm.hpp"
#include "demo/login_dialect.hpp"

namespace adit::algo::cuckaroo {
namespace {

class DemoPool final : public demo::LoginDialect {
public:
    explicit DemoPool(uint32_t bits) : bits_(bits) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t /*number*/) const override {
        auto job = std::make_unique<Job>();
        job->extranonce.prefix = demo::StandardDialect::prefix();
        fill_randomly(job->hash, random);
        return job;
    }

    demo::Judgement hash_share(const pool::Job& job, const demo::Json& request) const override {
        const demo::Json& share = request.at("params");
        const auto digits = share.at("nonce").get<std::string>();
        const auto nonce = word_from_hex<uint64_t>(digits);
        if (!nonce || !digits.starts_with(to_hex(job.extranonce.prefix))) return demo::malformed;
        const auto edges = share.at("pow").get<EdgeList>();
        if (broken_rule(Graph::of(bits_, *nonce, dynamic_cast<const Job&>(job).hash), edges))
            return "invalid proof";
        const Hash256 hash = proof_hash(bits_, edges);
        if (share.at("result") != to_hex(hash)) return "wrong result";
        return reversed(hash);
    }

private:
    demo::Json job_fields(const pool::Job& job) const override {
        std::array<uint8_t, sizeof(uint64_t)> target{};
        store_le(target.data(), UINT64_MAX / static_cast<uint64_t>(std::ceil(job.difficulty)));
        return {{"job_id", job.id},
                {"algo", "cuckaroo"},
                {"blob", to_hex(dynamic_cast<const Job&>(job).hash)},
                {"xn", to_hex(job.extranonce.prefix)},
                {"target", to_hex(target)}};
    }

    uint32_t bits_;
};

}  // namespace

std::unique_ptr<demo::Dialect> Cuckaroo::demo_dialect() const {
    return std::make_unique<DemoPool>(bits_);
}

}  // namespace adit::algo::cuckaroo
