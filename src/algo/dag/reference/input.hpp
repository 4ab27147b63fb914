#pragma once

#include "algo/primitives.hpp"

namespace adit::algo::dag {

/// What the algorithms with a DAG hash. A worker counts in the lower half of its nonce.
struct Input {
    static constexpr size_t packed_size = 44;

    Hash256 header_hash{};
    uint64_t nonce = 0;
    uint32_t height = 0;

    Bytes packed() const {
        Bytes bytes(packed_size);
        std::ranges::copy(header_hash, bytes.begin());
        store_le(&bytes[32], nonce);
        store_le(&bytes[40], height);
        return bytes;
    }

    static Input unpacked(ByteView bytes) {
        Input input{.nonce = load_le<uint64_t>(&bytes[32]), .height = load_le<uint32_t>(&bytes[40])};
        std::ranges::copy(bytes.first(32), input.header_hash.begin());
        return input;
    }

    Input with_lower_nonce(uint32_t lower) const { return {header_hash, nonce >> 32 << 32 | lower, height}; }
};

struct Result {
    Hash256 hash{};  ///< The most significant byte comes first.
    Hash256 mix{};

    /// In the byte order of a Target.
    Hash256 number() const { return reversed(hash); }
};

}  // namespace adit::algo::dag
