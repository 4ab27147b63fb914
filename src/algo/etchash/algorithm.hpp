#pragma once

#include "algo/dag/algorithm.hpp"
#include "algo/etchash/reference/etchash.hpp"

namespace adit::algo::etchash {

/// Ethash, under each chain's rule for its epochs.
class Etchash final : public dag::DagAlgorithm {
public:
    using DagAlgorithm::DagAlgorithm;

    dag::Result hash(const dag::Dataset& dataset, const dag::Input& input) const override {
        return etchash::hash(dataset, input);
    }
    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
};

}  // namespace adit::algo::etchash
