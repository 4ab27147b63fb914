#include <ctime>

#include "algo/bitcoin/job.hpp"
#include "algo/bitcoin/reference/header.hpp"
#include "demo/dialect.hpp"
#include "platform/format.hpp"
#include "pool/settings.hpp"

namespace adit::algo::bitcoin {
namespace {

class DemoPool final : public demo::StandardDialect {
public:
    DemoPool()
        : StandardDialect({demo::Json::array(), to_hex(prefix()), free_bytes}, Retarget::by_difficulty) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t /*number*/) const override {
        auto job = std::make_unique<Job>();
        job->extranonce = {prefix(), free_bytes};
        job->version = 0x20000000;
        job->time = static_cast<uint32_t>(std::time(nullptr));
        job->bits = 0x1703a30c;
        job->reward = 512;
        for (Bytes* part : {&job->coinbase_start, &job->coinbase_end})
            fill_randomly(*part = Bytes(32), random);
        fill_randomly(job->merkle_branch.emplace_back(), random);
        return job;
    }

private:
    static constexpr size_t free_bytes = 4;

    demo::Json notify_parameters(const pool::Job& made) const override {
        const Job& job = Job::of(made);
        demo::Json parameters = {job.id,
                                 to_hex(job.previous_block),
                                 to_hex(job.coinbase_start),
                                 to_hex(job.coinbase_end),
                                 demo::Json::array({to_hex(job.merkle_branch[0])}),
                                 formatted("{:08x}", job.version),
                                 formatted("{:08x}", job.bits),
                                 formatted("{:08x}", job.time),
                                 false};
        if (job.conventions().has_vote) parameters.push_back(formatted("{:04x}", job.reward));
        return parameters;
    }

    demo::Judgement hash_submitted(const pool::Job& made,
                                   const std::vector<std::string>& parameters) const override {
        Job job = Job::of(made);
        const Conventions& conventions = job.conventions();
        if (parameters.size() != (conventions.has_vote ? 6 : 5)) return demo::malformed;
        const auto word = [&](const std::string& hex) -> std::optional<uint32_t> {
            const auto bytes = from_hex(hex);
            if (!bytes || bytes->size() != 4) return std::nullopt;
            return conventions.sends_header_bytes ? load_le<uint32_t>(bytes->data())
                                                  : load_be<uint32_t>(bytes->data());
        };
        const auto extranonce2 = from_hex(parameters[2]);
        const auto nonce = word(parameters[4]);
        const auto vote = word_from_hex<uint16_t>(conventions.has_vote ? parameters[5] : "0000");
        if (!extranonce2 || extranonce2->size() != free_bytes || word(parameters[3]) != job.time || !nonce ||
            !vote || *vote > pool::max_vote) {
            return demo::malformed;
        }
        job.vote = *vote;
        return HeaderAlgorithm::of(*job.algorithm).hash(with_nonce(job.input(*extranonce2), *nonce));
    }
};

}  // namespace

std::unique_ptr<demo::Dialect> HeaderAlgorithm::demo_dialect() const {
    return std::make_unique<DemoPool>();
}

}  // namespace adit::algo::bitcoin
