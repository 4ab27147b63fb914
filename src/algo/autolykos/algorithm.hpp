#pragma once

#include "algo/dag/header_hash_algorithm.hpp"

namespace adit::algo::autolykos {

/// Set in the height of an input from a pool. Another block will follow that one, so its table is worth
/// building ahead.
inline constexpr uint32_t is_from_pool = 1U << 31;

/// kernels/autolykos/setup.hpp describes its setup.
class Autolykos2 final : public dag::HeaderHashAlgorithm {
public:
    using HeaderHashAlgorithm::HeaderHashAlgorithm;

    std::unique_ptr<Verifier> verifier(const kernels::Setup& setup) const override;
    Needs needs(ByteView input) const override;
    uint32_t height_at(int64_t seconds_since_1970) const override;
    Target read_target(std::string_view hex) const override;
    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
};

}  // namespace adit::algo::autolykos
