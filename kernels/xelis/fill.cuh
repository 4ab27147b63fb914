// Fills the pads with ChaCha8, under a key for each quarter.
#pragma once

#include "xelis/pads.cuh"
#include "xelis/shape.hpp"

namespace adit::kernels::xelis {

/// Filled with zeros to four pieces of 32 bytes.
using InputWords = std::array<uint32_t, 32>;

inline constexpr uint32_t quarters = 4;
inline constexpr uint32_t parts_of_quarter = 4;
inline constexpr uint32_t words_in_block = 8;

struct StreamKey {
    blake3::Chain key;
    std::array<uint32_t, 3> iv;
};

ADIT_DEVICE blake3::Block chacha8(const StreamKey& stream, uint32_t counter) {
    const auto& [key, iv] = stream;
    const blake3::Block start = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, key[0], key[1],
                                 key[2],     key[3],     key[4],     key[5],     key[6], key[7],
                                 counter,    iv[0],      iv[1],      iv[2]};
    blake3::Block x = start;
    ADIT_UNROLL
    for (size_t i = 0; i < 4 * 8; ++i) {
        const size_t slant = i / 4 % 2;  // four columns, then four diagonals
        uint32_t& a = x[i % 4];
        uint32_t& b = x[4 + (i + slant) % 4];
        uint32_t& c = x[8 + (i + 2 * slant) % 4];
        uint32_t& d = x[12 + (i + 3 * slant) % 4];
        blake3::half_g(a, b, c, d, 0, 32 - 16, 32 - 12);
        blake3::half_g(a, b, c, d, 0, 32 - 8, 32 - 7);
    }
    ADIT_UNROLL
    for (size_t i = 0; i < x.size(); ++i) x[i] += start[i];
    return x;
}

using StreamKeys = std::array<StreamKey, quarters>;

/// A quarter's key comes from the key and the last block of the one before.
static __global__ void derive_keys(Pads pads, InputWords input, uint32_t first_nonce, StreamKeys* d_keys) {
    pads.for_each(1, [&](Pad /*pad*/, uint32_t number, uint32_t /*part*/) {
        using namespace blake3;
        InputWords own = input;
        own[counter_offset / 4] = swap_bytes(first_nonce + number);
        Chain hash = compress(iv(), block_of(&own[0], &own[8]), 0, 64, chunk_start);
        hash = compress(hash, block_of(&own[16], &own[24]), 0, input_bytes - 64, chunk_end | blake3::root);

        StreamKey stream{hash, {hash[0], hash[1], hash[2]}};
        ADIT_UNROLL
        for (uint32_t quarter = 0; quarter < quarters; ++quarter) {
            stream.key = compress(iv(), block_of(stream.key.data(), &own[8 * quarter]), 0, 64,
                                  chunk_start | chunk_end | blake3::root);
            d_keys[number][quarter] = stream;
            const Block last = chacha8(stream, pads.words() / quarters / words_in_block - 1);
            stream.iv = {last[13], last[14], last[15]};
        }
    });
}

/// A part of a quarter has as many blocks as the pad has chunks.
static __global__ void fill_pads(Pads pads, const StreamKeys* d_keys) {
    pads.for_each(quarters * parts_of_quarter, [&](Pad pad, uint32_t number, uint32_t part) {
        const StreamKey stream = d_keys[number][part / parts_of_quarter];
        ADIT_ROLLED
        for (uint32_t i = 0; i < pads.chunks; ++i) {
            pad.write_halves((part * pads.chunks + i) * words_in_block,
                             chacha8(stream, part % parts_of_quarter * pads.chunks + i));
        }
    });
}

}  // namespace adit::kernels::xelis
