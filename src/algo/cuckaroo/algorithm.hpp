#pragma once

#include "algo/algorithm.hpp"
#include "algo/cuckaroo/reference/graph.hpp"
#include "pool/job.hpp"

namespace adit::algo::cuckaroo {

/// An input is the upper half of the nonce, big-endian, and then the job's hash. A worker counts in the
/// lower.
inline constexpr size_t upper_nonce_bytes = 4;

Position position_of(uint64_t nonce, const Hash256& job_hash);
uint64_t whole_nonce(ByteView input, uint32_t lower_half);

/// A solution is the edges' numbers, as little-endian words.
Bytes solution_of(const EdgeList& edges);
EdgeList edges_of(ByteView solution);

class Cuckaroo final : public Algorithm {
public:
    /// `known` has a proof.
    Cuckaroo(AlgorithmInfo info, uint32_t edge_bits, Position known);

    std::unique_ptr<Verifier> verifier(const kernels::Setup& setup) const override;
    KnownAnswer known_answer() const override;
    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
    Position read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const override;
    Bytes read_solution(std::string_view text) const override;
    std::string hash_text(const Arguments& arguments) const override;
    std::string solution_text(ByteView solution) const override;

private:
    uint32_t bits_;
    Position known_;
};

/// The extranonce is the start of the nonce.
struct Job final : pool::Job {
    Bytes input(ByteView extranonce2) const override {
        return position_of(first_nonce(extranonce2), hash).input;
    }

    /// A long prefix reaches into the lower half.
    pool::NonceRange nonces() const override {
        const size_t own_bytes = sizeof(uint64_t) - extranonce.prefix.size() - extranonce.free_bytes;
        return {static_cast<uint32_t>(first_nonce({})), uint64_t{1} << 8 * own_bytes};
    }

    Hash256 hash{};

private:
    uint64_t first_nonce(ByteView extranonce2) const {
        Bytes nonce = extranonce.prefix;
        append(nonce, extranonce2);
        nonce.resize(sizeof(uint64_t));
        return load_be<uint64_t>(nonce.data());
    }
};

}  // namespace adit::algo::cuckaroo
