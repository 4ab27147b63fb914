#pragma once

#include "algo/algorithm.hpp"
#include "algo/fishhash/header.hpp"

namespace adit::algo::fishhash {

/// What the two coins share: the dataset, and an input that is a header.
class FishAlgorithm : public Algorithm {
public:
    FishAlgorithm(AlgorithmInfo info, Coin coin);

    /// Of the setup's coin.
    std::unique_ptr<Verifier> verifier(const kernels::Setup& setup) const final;
    Needs needs(ByteView input) const final;
    std::vector<ResourceNeed> resources(ByteView input, const backend::DeviceInfo& device) const final;
    Bytes make_resource(const std::string& id) const final;
    std::string nonce_text(const Position& position) const final;

private:
    Coin coin_;
};

class FishHash final : public FishAlgorithm {
public:
    FishHash();

    KnownAnswer known_answer() const override;
    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
    Position read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const override;
    /// Takes an input of any length.
    std::string hash_text(const Arguments& arguments) const override;
};

/// A proof's data is the mix.
class KarlsenHash final : public FishAlgorithm {
public:
    KarlsenHash();

    KnownAnswer known_answer() const override;
    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
    Position read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const override;
};

}  // namespace adit::algo::fishhash
