// The proofs of work that hash a header like Bitcoin's.
#pragma once

#include "algo/algorithm.hpp"
#include "algo/bitcoin/reference/conventions.hpp"

namespace adit::algo::bitcoin {

/// Its input is the header.
class HeaderAlgorithm final : public Algorithm {
public:
    HeaderAlgorithm(AlgorithmInfo info, HashFunction function, Conventions own_conventions,
                    Bytes real_header);

    /// For one of this family.
    static const HeaderAlgorithm& of(const Algorithm& algorithm) {
        return dynamic_cast<const HeaderAlgorithm&>(algorithm);
    }

    size_t header_size() const { return known_header.size(); }

    std::unique_ptr<Verifier> verifier(const kernels::Setup& setup) const override;
    KnownAnswer known_answer() const override;
    std::span<const pool::DialectEntry> dialects() const override;
    const pool::NodeClientFactory* node_client() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
    Position read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const override;

    HashFunction hash;
    Conventions conventions;
    Bytes known_header;  ///< Of a real block. Its hash meets its own nBits.
};

}  // namespace adit::algo::bitcoin
