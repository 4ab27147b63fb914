#pragma once

#include "algo/dag/algorithm.hpp"
#include "algo/kawpow/reference/kawpow.hpp"

namespace adit::algo::kawpow {

struct Chain {
    dag::Rule rule;
    Parameters parameters;
    std::string_view known_block;  ///< A packed input in hex.
    std::string_view known_hash;   ///< Big-endian.
};

/// A member of KawPow's family. Its setup names its flavor and the program of the present blocks. For CUDA,
/// the kernel with that program is a second resource.
class Kawpow : public dag::DagAlgorithm {
public:
    Kawpow(AlgorithmInfo info, const Chain& chain);

    dag::Result hash(const dag::Dataset& dataset, const dag::Input& input) const final;
    KnownAnswer known_answer() const final;
    Needs needs(ByteView input) const final;
    std::vector<ResourceNeed> resources(ByteView input, const backend::DeviceInfo& device) const final;
    Bytes make_resource(const std::string& id) const final;
    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;

private:
    uint32_t program_number(ByteView input) const;

    Chain chain_;
};

/// Its pools speak eth-proxy.
class Zano final : public Kawpow {
public:
    using Kawpow::Kawpow;

    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
};

}  // namespace adit::algo::kawpow
