// The plain references of KawPow and Etchash, which work from the light cache.
#pragma once

#include "pow/dag/dataset.hpp"
#include "pow/dag/input.hpp"

namespace adit::pow::dag {

struct Proof {
    Hash256 hash{};  ///< The most significant byte comes first.
    Hash256 mix{};

    /// In the byte order of a Target.
    Hash256 number() const { return reversed(hash); }
};

Proof etchash(const Dataset& dataset, const Input& input);
Proof kawpow(const Dataset& dataset, const Input& input, uint32_t program_number);

inline Proof prove(const Rule& rule, const Dataset& dataset, const Input& input) {
    return rule.has_programs() ? kawpow(dataset, input, input.height / rule.period) : etchash(dataset, input);
}

/// An epoch's dataset with a light cache of its own.
class WholeEpoch {
public:
    WholeEpoch(const Rule& rule, const Epoch& epoch)
        : rule_(rule),
          light_cache_(make_light_cache(epoch.seed(), epoch.rows())),
          dataset_(light_cache_, epoch.pages(), rule.parents) {}
    WholeEpoch(const WholeEpoch&) = delete;
    WholeEpoch& operator=(const WholeEpoch&) = delete;

    const Bytes& light_cache() const { return light_cache_; }
    const Dataset& dataset() const { return dataset_; }
    Proof prove(const Input& input) const { return dag::prove(rule_, dataset_, input); }

private:
    Rule rule_;
    Bytes light_cache_;
    Dataset dataset_;
};

}  // namespace adit::pow::dag
