#include "algo/dag/demo_pool.hpp"
#include "algo/etchash/algorithm.hpp"

namespace adit::algo::etchash {
namespace {

/// EthereumStratum/1.0.0
class DemoPool final : public dag::DagDemoPool {
public:
    explicit DemoPool(const Etchash& algorithm)
        : DagDemoPool(algorithm, demo::Json::array({"mining.notify", "demo", "EthereumStratum/1.0.0"}),
                      Retarget::by_difficulty) {}

private:
    demo::Json notify_parameters(const pool::Job& job) const override {
        return {job.id, to_hex(Hash256{}), to_hex(dag::Job::of(job).header_hash), false};
    }

    demo::Judgement hash_submitted(const pool::Job& job,
                                   const std::vector<std::string>& parameters) const override {
        if (parameters.size() != 3) return demo::malformed;
        const auto nonce = word_from_hex<uint64_t>(to_hex(prefix()) + parameters[2]);
        if (!nonce) return demo::malformed;
        return prove(job, *nonce).hash;
    }
};

}  // namespace

std::unique_ptr<demo::Dialect> Etchash::demo_dialect() const {
    return std::make_unique<DemoPool>(*this);
}

}  // namespace adit::algo::etchash
