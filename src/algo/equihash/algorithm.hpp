#pragma once

#include "algo/algorithm.hpp"
#include "algo/equihash/reference/parameters.hpp"
#include "algo/primitives.hpp"

namespace adit::algo::equihash {

/// An input is the header and then the personalisation.
Bytes make_input(Bytes header, std::string_view personalization);

/// With the worker's nonce in its tail.
Bytes header_of(ByteView input, uint32_t nonce);

class Equihash final : public Algorithm {
public:
    /// `usual_personalization` is for a set that one coin has made its own.
    Equihash(std::string_view set, std::vector<std::string_view> other_names,
             std::string_view usual_personalization = "");

    /// For one of this family.
    static const Equihash& of(const Algorithm& algorithm) { return dynamic_cast<const Equihash&>(algorithm); }

    std::unique_ptr<Verifier> verifier(const kernels::Setup& setup) const override;
    KnownAnswer known_answer() const override;
    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
    Position read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const override;
    std::string hash_text(const Arguments& arguments) const override;

    const Parameters& parameters;
    std::string_view default_personalization;
};

}  // namespace adit::algo::equihash
