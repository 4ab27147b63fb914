#include "algo/equihash/job.hpp"
#include "algo/equihash/reference/encoding.hpp"
#include "algo/equihash/reference/verifier.hpp"
#include "demo/dialect.hpp"
#include "platform/format.hpp"

namespace adit::algo::equihash {
namespace {

class DemoPool final : public demo::StandardDialect {
public:
    explicit DemoPool(const Parameters& parameters)
        : StandardDialect({nullptr, to_hex(prefix())}, Retarget::by_target), parameters_(parameters) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t number) const override {
        auto job = std::make_unique<Job>();
        job->extranonce = {prefix(), nonce_size - prefix().size()};
        job->version = {4, 0, 0, 0};
        job->bits = {0x0c, 0xa3, 0x03, 0x1d};
        job->personalization = "BgoldPoW";
        store_le(job->time.data(), number);
        fill_randomly(job->merkle_root, random);
        return job;
    }

private:
    demo::Json notify_parameters(const pool::Job& made) const override {
        const Job& job = Job::of(made);
        return {job.id,
                to_hex(job.version),
                to_hex(job.previous_block),
                to_hex(job.merkle_root),
                to_hex(job.reserved),
                to_hex(job.time),
                to_hex(job.bits),
                false,
                formatted("{}_{}", parameters_.n, parameters_.k),
                job.personalization};
    }

    demo::Judgement hash_submitted(const pool::Job& made,
                                   const std::vector<std::string>& parameters) const override {
        const Job& job = Job::of(made);
        if (parameters.size() != 5 || parameters[2] != to_hex(job.time)) return demo::malformed;
        const auto nonce2 = from_hex(parameters[3]);
        const auto prefixed = from_hex(parameters[4]);
        if (!nonce2 || nonce2->size() != job.extranonce.free_bytes || !prefixed ||
            prefixed->size() < parameters_.solution_size())
            return demo::malformed;
        const ByteView solution = std::span(*prefixed).last(parameters_.solution_size());
        if (with_length_prefix(solution) != *prefixed) return demo::malformed;

        Bytes header = job.input(*nonce2);
        header.resize(header_size);
        if (!broken_rules({parameters_, job.personalization, header}, solution).empty())
            return "invalid solution";
        return block_hash(header, solution);
    }

    const Parameters& parameters_;
};

}  // namespace

std::unique_ptr<demo::Dialect> Equihash::demo_dialect() const {
    return std::make_unique<DemoPool>(parameters);
}

}  // namespace adit::algo::equihash
