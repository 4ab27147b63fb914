#pragma once

#include "algo/dag/header_hash_algorithm.hpp"

namespace adit::algo::octopus {

class Octopus final : public dag::HeaderHashAlgorithm {
public:
    Octopus();

    std::unique_ptr<Verifier> verifier(const kernels::Setup& setup) const override;
    Needs needs(ByteView input) const override;
    std::vector<ResourceNeed> resources(ByteView input, const backend::DeviceInfo& device) const override;
    Bytes make_resource(const std::string& id) const override;
    uint32_t height_at(int64_t seconds_since_1970) const override;
    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
    Target read_target(std::string_view hex) const override;
};

}  // namespace adit::algo::octopus
