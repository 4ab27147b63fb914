#include "algo/dag/demo_pool.hpp"
#include "algo/kawpow/algorithm.hpp"
#include "platform/format.hpp"

namespace adit::algo::kawpow {
namespace {

class DemoPool final : public dag::DagDemoPool {
public:
    explicit DemoPool(const Kawpow& algorithm) : DagDemoPool(algorithm, nullptr, Retarget::by_target) {}

private:
    demo::Json notify_parameters(const pool::Job& job) const override {
        return {job.id,
                to_hex(dag::Job::of(job).header_hash),
                to_hex(Hash256{}),
                to_hex(reversed(job.target.bytes())),
                false,
                job.height,
                "1703a30c"};
    }

    demo::Judgement hash_submitted(const pool::Job& job,
                                   const std::vector<std::string>& parameters) const override {
        if (parameters.size() != 5 || !parameters[2].starts_with("0x" + to_hex(prefix())) ||
            parameters[3] != "0x" + to_hex(dag::Job::of(job).header_hash))
            return demo::malformed;
        const auto nonce = word_from_hex<uint64_t>(parameters[2].substr(2));
        if (!nonce) return demo::malformed;
        const Proof proof = prove(job, *nonce);
        if (parameters[4] != "0x" + to_hex(proof.data)) return "wrong mix";
        return proof.hash;
    }
};

/// A share names its job by the header's hash, so that begins with the job's id.
class ZanoDemoPool final : public demo::Dialect {
public:
    explicit ZanoDemoPool(const Zano& algorithm) : chain_(algorithm) {}

    std::unique_ptr<pool::Job> make_job(std::mt19937& random, uint32_t number) const override {
        return chain_.make_job(random, number);
    }

    std::vector<demo::Json> announce(const pool::Job& job, bool /*target_is_new*/) const override {
        const demo::Json work = {"0x" + to_hex(header_of(job)), "0x" + to_hex(Hash256{}),
                                 "0x" + to_hex(reversed(job.target.bytes())),
                                 formatted("0x{:016x}", job.height)};
        return {demo::Json{{"jsonrpc", "2.0"}, {"result", work}}};
    }

    bool is_login(const demo::Json& request) const override {
        return request.at("method") == "eth_submitLogin";
    }

    std::optional<std::string> job_id_of(const demo::Json& request) const override {
        if (request.at("method") != "eth_submitWork") return std::nullopt;
        return std::string(without_0x(request.at("params").at(1).get<std::string>()).substr(0, id_digits));
    }

    demo::Judgement hash_share(const pool::Job& job, const demo::Json& request) const override {
        const auto parameters = request.at("params").get<std::vector<std::string>>();
        const auto nonce = word_from_hex<uint64_t>(without_0x(parameters.front()));
        if (parameters.size() != 3 || !nonce || parameters[1] != "0x" + to_hex(header_of(job)))
            return demo::malformed;
        const Proof proof = chain_.prove({header_of(job), *nonce, job.height});
        if (parameters[2] != "0x" + to_hex(proof.data)) return "wrong mix";
        return proof.hash;
    }

    demo::Json reply(const demo::Json& request, const std::string& refusal) const override {
        if (refusal.empty()) return {{"id", request.at("id")}, {"result", true}};
        return {{"id", request.at("id")}, {"error", {{"code", -32000}, {"message", refusal}}}};
    }

private:
    static constexpr size_t id_digits = 8;

    static Hash256 header_of(const pool::Job& job) {
        return hash_from_hex(job.id + to_hex(dag::Job::of(job).header_hash).substr(id_digits)).value();
    }

    dag::DemoChain chain_;
};

}  // namespace

std::unique_ptr<demo::Dialect> Zano::demo_dialect() const {
    return std::make_unique<ZanoDemoPool>(*this);
}

std::unique_ptr<demo::Dialect> Kawpow::demo_dialect() const {
    return std::make_unique<DemoPool>(*this);
}

}  // namespace adit::algo::kawpow
