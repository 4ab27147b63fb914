// What the families with Ethash's dataset share. This folder is no family itself.
#pragma once

#include "algo/dag/header_hash_algorithm.hpp"
#include "algo/dag/reference/dataset.hpp"
#include "algo/dag/reference/epoch.hpp"

namespace adit::algo::dag {

/// Its datasets follow the epochs of a `Rule`, and a proof's data is the mix.
class DagAlgorithm : public HeaderHashAlgorithm {
public:
    DagAlgorithm(AlgorithmInfo info, const Rule& own_rule, std::string_view known_block);

    /// For one of these families.
    static const DagAlgorithm& of(const Algorithm& algorithm) {
        return dynamic_cast<const DagAlgorithm&>(algorithm);
    }

    /// The plain reference.
    virtual Result hash(const Dataset& dataset, const Input& input) const = 0;

    std::unique_ptr<Verifier> verifier(const kernels::Setup& setup) const final;
    Needs needs(ByteView input) const override;
    std::vector<ResourceNeed> resources(ByteView input, const backend::DeviceInfo& device) const override;
    Bytes make_resource(const std::string& id) const override;
    uint32_t height_at(int64_t seconds_since_1970) const final { return rule.height_at(seconds_since_1970); }

    Rule rule;
};

}  // namespace adit::algo::dag
