#include "algo/dag/algorithm.hpp"

#include "algo/dag/shape.hpp"
#include "platform/format.hpp"

namespace adit::algo::dag {
namespace {

class DagVerifier final : public DatasetVerifier {
public:
    DagVerifier(const DagAlgorithm& algorithm, const kernels::Setup& setup)
        : DatasetVerifier(setup), algorithm_(algorithm) {}

    Proof hash(ByteView input, const kernels::Candidate& candidate) const override {
        const Result result =
            algorithm_.hash(dataset_, Input::unpacked(input).with_lower_nonce(candidate.nonce));
        return {result.number(), {result.mix.begin(), result.mix.end()}};
    }

private:
    const DagAlgorithm& algorithm_;
};

std::string name_of(const Epoch& epoch) {
    return formatted("epoch {}", epoch.number);
}

}  // namespace

DagAlgorithm::DagAlgorithm(AlgorithmInfo info, const Rule& own_rule, std::string_view known_block)
    : HeaderHashAlgorithm(std::move(info), known_block), rule(own_rule) {
    last_height = rule.last_height();
    benchmark_checks_per_second = 10;  // the reference takes milliseconds for each
}

std::unique_ptr<Verifier> DagAlgorithm::verifier(const kernels::Setup& setup) const {
    return std::make_unique<DagVerifier>(*this, setup);
}

Needs DagAlgorithm::needs(ByteView input) const {
    const Epoch epoch = rule.epoch_at(Input::unpacked(input).height);
    return dag::needs(rule.shape_of(epoch), name_of(epoch));
}

std::vector<ResourceNeed> DagAlgorithm::resources(ByteView input,
                                                  const backend::DeviceInfo& /*device*/) const {
    const auto key_of = [&](const Epoch& epoch) { return light_cache(rule.shape_of(epoch), name_of(epoch)); };
    const uint32_t height = Input::unpacked(input).height;
    const Epoch epoch = rule.epoch_at(height);
    ResourceNeed need{key_of(epoch)};
    if (const uint32_t next = rule.next_epoch_start(height);
        next <= last_height && rule.epoch_at(next) != epoch)
        need.next = key_of(rule.epoch_at(next));
    return {need};
}

Bytes DagAlgorithm::make_resource(const std::string& id) const {
    std::optional<Bytes> cache = light_cache_of_id(id);
    return cache ? *std::move(cache) : Algorithm::make_resource(id);
}

}  // namespace adit::algo::dag
