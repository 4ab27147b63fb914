// From a dataset's shape to what engines and verifiers are given. kernels/dag/setup.hpp describes the setup.
#pragma once

#include "algo/algorithm.hpp"
#include "algo/dag/reference/dataset.hpp"

namespace adit::algo::dag {

// `owner` completes "the dataset of", as "epoch 7" does.
Needs needs(const Shape& shape, std::string_view owner);
ResourceKey light_cache(const Shape& shape, std::string_view owner);

/// Nothing if the id is no light cache's. It takes seconds.
std::optional<Bytes> light_cache_of_id(const std::string& id);

/// The setup's light cache has to outlive it.
Dataset dataset_of(const kernels::Setup& setup);

/// It leaves only the hash to the algorithm.
class DatasetVerifier : public Verifier {
public:
    explicit DatasetVerifier(const kernels::Setup& setup) : dataset_(dataset_of(setup)) {}

    Bytes dataset_item(uint64_t number) const final;

protected:
    Dataset dataset_;
};

}  // namespace adit::algo::dag
