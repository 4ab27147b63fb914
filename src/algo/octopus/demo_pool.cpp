#include "algo/dag/stratum.hpp"
#include "algo/octopus/algorithm.hpp"
#include "algo/octopus/reference/octopus.hpp"
#include "demo/dialect.hpp"

namespace adit::algo::octopus {
namespace {

/// Its heights stay in the first stage.
class DemoPool final : public demo::Dialect {
public:
    explicit DemoPool(const Octopus& algorithm) : verifier_(algorithm, dag::Input{}.packed()) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t number) const override {
        auto job = std::make_unique<dag::Job>();
        job->height = number % stage_length;
        fill_randomly(job->header_hash, random);
        return job;
    }

    std::vector<demo::Json> announce(const pool::Job& job, bool /*target_is_new*/) const override {
        const demo::Json parameters = {job.id, std::to_string(job.height), header_digits(job),
                                       "0x" + to_hex(reversed(job.target.bytes()))};
        return {demo::Json{{"id", nullptr}, {"method", "mining.notify"}, {"params", parameters}}};
    }

    bool is_login(const demo::Json& request) const override {
        return request.at("method") == "mining.subscribe";
    }

    std::optional<std::string> job_id_of(const demo::Json& request) const override {
        if (request.at("method") != "mining.submit") return std::nullopt;
        return request.at("params").at(1).get<std::string>();
    }

    demo::Judgement hash_share(const pool::Job& job, const demo::Json& request) const override {
        const auto parameters = request.at("params").get<std::vector<std::string>>();
        if (parameters.size() != 4 || parameters[3] != header_digits(job)) return demo::malformed;
        const auto nonce = word_from_hex<uint64_t>(without_0x(parameters[2]));
        if (!nonce) return demo::malformed;
        const dag::Input input{dag::Job::of(job).header_hash, *nonce, job.height};
        return verifier_->hash(input.packed(), {static_cast<uint32_t>(*nonce)}).hash;
    }

    demo::Json reply(const demo::Json& request, const std::string& refusal) const override {
        demo::Json result = demo::Json::array({refusal.empty()});
        if (!refusal.empty()) result.push_back(refusal);
        return {{"id", request.at("id")}, {"result", is_login(request) ? demo::Json(true) : result}};
    }

private:
    static std::string header_digits(const pool::Job& job) {
        return "0x" + to_hex(dag::Job::of(job).header_hash);
    }

    StandaloneVerifier verifier_;
};

}  // namespace

std::unique_ptr<demo::Dialect> Octopus::demo_dialect() const {
    return std::make_unique<DemoPool>(*this);
}

}  // namespace adit::algo::octopus
