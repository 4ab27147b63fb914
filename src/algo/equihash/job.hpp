#pragma once

#include "algo/equihash/algorithm.hpp"
#include "algo/equihash/reference/header.hpp"
#include "pool/job.hpp"

namespace adit::algo::equihash {

/// The extranonce is the start of the header's nonce.
struct Job final : pool::Job {
    /// For one that this family has made.
    static const Job& of(const pool::Job& job) { return dynamic_cast<const Job&>(job); }

    Bytes input(ByteView extranonce2) const override {
        Bytes header;
        for (const ByteView part : std::initializer_list<ByteView>{
                 version, previous_block, merkle_root, reserved, time, bits, extranonce.prefix, extranonce2})
            append(header, part);
        header.resize(header_size);
        return make_input(std::move(header), personalization);
    }

    /// A long prefix reaches into the tail.
    pool::NonceRange nonces() const override {
        const size_t own_bytes = nonce_size - extranonce.prefix.size() - extranonce.free_bytes;
        return {tail_of(first_input()), uint64_t{1} << 8 * own_bytes};
    }

    /// Each is the header's bytes as they stand.
    using Word = std::array<uint8_t, 4>;
    Word version{};
    Hash256 previous_block{};
    Hash256 merkle_root{};
    Hash256 reserved{};
    Word time{};
    Word bits{};
    std::string personalization;
};

}  // namespace adit::algo::equihash
