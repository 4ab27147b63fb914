#pragma once

#include "algo/algorithm.hpp"
#include "algo/quantus/input.hpp"
#include "pool/job.hpp"

namespace adit::algo::quantus {

class Quantus final : public Algorithm {
public:
    Quantus();

    std::unique_ptr<Verifier> verifier(const kernels::Setup& setup) const override;
    KnownAnswer known_answer() const override;
    Bytes random_input(std::mt19937& random, uint32_t height) const override;
    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
    Position read_position(const Arguments& arguments, std::optional<uint64_t> offset) const override;
    Target read_target(std::string_view hex) const override;
    bool meets_whole_target(ByteView hash, std::string_view hex) const override;
    std::string hash_text(const Arguments& arguments) const override;
    std::string nonce_text(const Position& position) const override;
};

/// The extranonce is the start of the nonce.
struct Job final : pool::Job {
    Bytes input(ByteView extranonce2) const override {
        Input made{.mining_hash = mining_hash};
        std::ranges::copy(extranonce2, std::ranges::copy(extranonce.prefix, made.nonce.begin()).out);
        return made.packed();
    }

    Hash256 mining_hash{};
};

}  // namespace adit::algo::quantus
