#include "algo/dag/demo_pool.hpp"
#include "algo/kawpow/algorithm.hpp"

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

}  // namespace

std::unique_ptr<demo::Dialect> Kawpow::demo_dialect() const {
    return std::make_unique<DemoPool>(*this);
}

}  // namespace adit::algo::kawpow
