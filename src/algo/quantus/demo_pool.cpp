#include "algo/quantus/algorithm.hpp"
#include "demo/login_dialect.hpp"

namespace adit::algo::quantus {
namespace {

class DemoPool final : public demo::LoginDialect {
public:
    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t /*number*/) const override {
        auto job = std::make_unique<Job>();
        job->extranonce.prefix = demo::StandardDialect::prefix();
        fill_randomly(job->mining_hash, random);
        return job;
    }

    demo::Judgement hash_share(const pool::Job& job, const demo::Json& request) const override {
        const auto digits = request.at("params").at("nonce").get<std::string>();
        const auto given = from_hex(digits);
        Nonce nonce{};
        if (!given || given->size() != nonce.size() || !digits.starts_with(to_hex(job.extranonce.prefix)))
            return demo::malformed;
        std::ranges::copy(*given, nonce.begin());
        const Hash512 hash = pow_hash(dynamic_cast<const Job&>(job).mining_hash, nonce);
        if (request.at("params").at("result") != to_hex(hash)) return "wrong result";
        return top_256_bits(hash);
    }

private:
    demo::Json job_fields(const pool::Job& job) const override {
        return {{"job_id", job.id},
                {"mining_hash", to_hex(dynamic_cast<const Job&>(job).mining_hash)},
                {"extranonce", to_hex(job.extranonce.prefix)},
                {"target", to_hex(reversed(job.target.bytes())) + to_hex(Hash256{})}};
    }
};

}  // namespace

std::unique_ptr<demo::Dialect> Quantus::demo_dialect() const {
    return std::make_unique<DemoPool>();
}

}  // namespace adit::algo::quantus
