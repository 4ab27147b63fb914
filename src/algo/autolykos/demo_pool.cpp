#include "algo/autolykos/job.hpp"
#include "algo/autolykos/reference/autolykos2.hpp"
#include "demo/dialect.hpp"

namespace adit::algo::autolykos {
namespace {

std::string decimal_digits(Hash256 big_endian) {
    std::string digits;
    do {
        unsigned rest = 0;
        for (uint8_t& byte : big_endian) {
            rest = rest << 8 | byte;
            byte = static_cast<uint8_t>(rest / 10);
            rest %= 10;
        }
        digits.insert(digits.begin(), static_cast<char>('0' + rest));
    } while (big_endian != Hash256{});
    return digits;
}

/// Its heights stay among those whose table has 2 GiB.
class DemoPool final : public demo::StandardDialect {
public:
    DemoPool()
        : StandardDialect(demo::Json::array({nullptr, to_hex(prefix()), 6}), Retarget::by_difficulty) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t number) const override {
        auto job = std::make_unique<Job>();
        job->extranonce = {prefix(), 0};
        job->height = first_height + number / jobs_per_block % heights;
        fill_randomly(job->message, random);
        return job;
    }

private:
    static constexpr uint32_t first_height = 500'000;
    static constexpr uint32_t heights = 100'000;
    static constexpr uint32_t jobs_per_block = 120;

    demo::Json notify_parameters(const pool::Job& job) const override {
        const std::string message = to_hex(dynamic_cast<const Job&>(job).message);
        return {job.id, job.height, message, "", "", 2, decimal_digits(reversed(job.target.bytes())),
                "",     false};
    }

    demo::Judgement hash_submitted(const pool::Job& job,
                                   const std::vector<std::string>& parameters) const override {
        if (parameters.size() != 5 || parameters[3].empty() ||
            parameters[4] != to_hex(prefix()) + parameters[2])
            return demo::malformed;
        const auto nonce = word_from_hex<uint64_t>(parameters[4]);
        if (!nonce) return demo::malformed;
        return reversed(hash(Table{job.height}, dynamic_cast<const Job&>(job).message, *nonce));
    }
};

}  // namespace

std::unique_ptr<demo::Dialect> Autolykos2::demo_dialect() const {
    return std::make_unique<DemoPool>();
}

}  // namespace adit::algo::autolykos
