#include "algo/xelis/algorithm.hpp"
#include "demo/dialect.hpp"
#include "platform/format.hpp"

namespace adit::algo::xelis {
namespace {

constexpr Hash256 demo_extranonce = {0xad, 0x17};
constexpr Hash256 demo_key = {0xde, 0x30};

class DemoPool final : public demo::StandardDialect {
public:
    DemoPool()
        : StandardDialect({"demo", to_hex(demo_extranonce), demo_extranonce.size(), to_hex(demo_key)},
                          Retarget::by_difficulty) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t number) const override {
        auto job = std::make_unique<Job>();
        append(job->extranonce.prefix, demo_extranonce);
        append(job->extranonce.prefix, demo_key);
        fill_randomly(job->work_hash, random);
        job->time_ms = 1'800'000'000'000 + uint64_t{1000} * number;
        return job;
    }

private:
    demo::Json notify_parameters(const pool::Job& job) const override {
        const auto& own = dynamic_cast<const Job&>(job);
        return {job.id, formatted("{:x}", own.time_ms), to_hex(own.work_hash), "xel/v3", false};
    }

    demo::Judgement hash_submitted(const pool::Job& job,
                                   const std::vector<std::string>& parameters) const override {
        const auto nonce = parameters.size() == 3 ? from_hex(parameters[2]) : std::nullopt;
        if (!nonce || nonce->size() != sizeof(uint64_t)) return demo::malformed;
        Input input{};  // the whole nonce takes the place of the free bytes
        std::ranges::copy(job.input(*nonce), input.begin());
        return reversed(pow_hash(input));
    }
};

}  // namespace

std::unique_ptr<demo::Dialect> Xelis::demo_dialect() const {
    return std::make_unique<DemoPool>();
}

}  // namespace adit::algo::xelis
