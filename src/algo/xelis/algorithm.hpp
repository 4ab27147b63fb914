#pragma once

#include "algo/algorithm.hpp"
#include "algo/xelis/reference/xelishash.hpp"
#include "pool/job.hpp"

namespace adit::algo::xelis {

class Xelis final : public Algorithm {
public:
    Xelis();

    std::unique_ptr<Verifier> verifier(const kernels::Setup& setup) const override;
    KnownAnswer known_answer() const override;
    std::span<const pool::DialectEntry> dialects() const override;
    std::unique_ptr<demo::Dialect> demo_dialect() const override;
    Position read_position(const Arguments& arguments, std::optional<uint64_t> nonce) const override;
    std::string nonce_text(const Position& position) const override;
};

/// The pool's prefix is the last 64 bytes of the input: its extranonce, then its public key. The free bytes
/// are the first half of the nonce.
struct Job final : pool::Job {
    static constexpr size_t free_bytes = 4;

    Bytes input(ByteView extranonce2) const override;

    Hash256 work_hash{};
    uint64_t time_ms = 0;
};

}  // namespace adit::algo::xelis
