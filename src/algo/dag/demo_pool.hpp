#pragma once

#include "algo/dag/stratum.hpp"
#include "demo/dialect.hpp"

namespace adit::algo::dag {

/// Its heights stay in the first epoch, whose seed is all zeros.
class DemoChain {
public:
    explicit DemoChain(const DagAlgorithm& algorithm)
        : heights_(algorithm.rule.epoch_length), verifier_(algorithm, Input{}.packed()) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t number) const {
        auto job = std::make_unique<Job>();
        job->extranonce = {demo::StandardDialect::prefix(), 0};
        job->height = number / jobs_per_block % heights_;
        fill_randomly(job->header_hash, random);
        return job;
    }

    Proof prove(const Input& input) const {
        return verifier_->hash(input.packed(), {static_cast<uint32_t>(input.nonce)});
    }

private:
    /// A block a minute. At a block a job, a slow compiler would never finish a program before the next.
    static constexpr uint32_t jobs_per_block = 60;

    uint32_t heights_;
    StandaloneVerifier verifier_;
};

class DagDemoPool : public demo::StandardDialect {
public:
    /// `subscriptions` is what comes before the extranonce.
    DagDemoPool(const DagAlgorithm& algorithm, const demo::Json& subscriptions, Retarget retarget)
        : StandardDialect(demo::Json::array({subscriptions, to_hex(prefix())}), retarget),
          chain_(algorithm) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t number) const final {
        return chain_.make_job(random, number);
    }

protected:
    Proof prove(const pool::Job& job, uint64_t nonce) const {
        return chain_.prove({Job::of(job).header_hash, nonce, job.height});
    }

private:
    DemoChain chain_;
};

}  // namespace adit::algo::dag
